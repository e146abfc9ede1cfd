"""The settings page: settings, the doctor's findings, Wi-Fi, backups and upgrades."""
