// Plays the buzzer's own tunes.

const VOLUME = 0.06;

export class Buzzer {
  on = localStorage.getItem("sound") !== "off";
  #audio;
  #voice;
  #heard;

  toggle() {
    this.on = !this.on;
    localStorage.setItem("sound", this.on ? "on" : "off");
  }

  // What had sounded before the page connected is not played again.
  reset(tunes) {
    this.tunes = tunes;
    this.#heard = undefined;
  }

  hear(sounds) {
    const latest = sounds.at(-1);
    const isNew = this.#heard !== undefined && latest && String(latest) !== this.#heard;
    this.#heard = String(latest);
    if (isNew && this.on && navigator.userActivation?.hasBeenActive !== false) this.#play(this.tunes[latest[1]]);
  }

  #play(notes) {
    const audio = (this.#audio ??= new AudioContext());
    audio.resume();
    this.#voice?.stop();
    const voice = (this.#voice = new OscillatorNode(audio, { type: "square" }));
    const gain = new GainNode(audio, { gain: 0 });
    voice.connect(gain).connect(audio.destination);
    let at = audio.currentTime;
    for (const [hz, ms] of notes) {
      voice.frequency.setValueAtTime(hz, at);
      gain.gain.setValueAtTime(hz ? VOLUME : 0, at);
      at += ms / 1000;
    }
    voice.start();
    voice.stop(at);
  }
}
