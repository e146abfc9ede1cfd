/* Preloaded under a process, this logs all that it asks of the disk within the folder $POWER_FOLDER to $POWER_LOG.
 * A record is a line "KIND NAME NUMBER LENGTH", then LENGTH bytes. The folder's own name is ".". */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

static const char *within(const char *path) {
    const char *folder = getenv("POWER_FOLDER");
    size_t length = strlen(folder);
    if (strncmp(path, folder, length)) return NULL;
    return path[length] == '/' ? path + length + 1 : path[length] ? NULL : ".";
}

static void note(const char *kind, const char *path, long long number, const void *bytes, size_t length) {
    static int log = -1;
    const char *name = within(path);
    if (!name) return;
    if (log < 0) log = open(getenv("POWER_LOG"), O_WRONLY | O_APPEND | O_CREAT, 0600);
    if (dprintf(log, "%s %s %lld %zu\n", kind, name, number, length) < 0) abort();
    if (write(log, bytes, length) != (ssize_t)length) abort();
}

static void note_open(const char *kind, int file, long long number, const void *bytes, size_t length) {
    char link[64], path[PATH_MAX] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (readlink(link, path, sizeof path - 1) > 0) note(kind, path, number, bytes, length);
}

ssize_t pwrite64(int file, const void *bytes, size_t length, off64_t offset) {
    ssize_t written = REAL(pwrite64)(file, bytes, length, offset);
    if (written > 0) note_open("write", file, offset, bytes, written);
    return written;
}

ssize_t pwrite(int file, const void *bytes, size_t length, off_t offset) {
    return pwrite64(file, bytes, length, offset);
}

int ftruncate64(int file, off64_t size) {
    int failed = REAL(ftruncate64)(file, size);
    if (!failed) note_open("truncate", file, size, "", 0);
    return failed;
}

int ftruncate(int file, off_t size) { return ftruncate64(file, size); }

/* Only the replayer's disk ever loses power, so the real one need not be waited for. */
int fsync(int file) {
    note_open("sync", file, 0, "", 0);
    return 0;
}

int fdatasync(int file) { return fsync(file); }

int unlink(const char *path) {
    int failed = REAL(unlink)(path);
    if (!failed) note("unlink", path, 0, "", 0);
    return failed;
}

int rename(const char *from, const char *to) {
    int failed = REAL(rename)(from, to);
    if (!failed && within(to)) note("rename", from, 0, within(to), strlen(within(to)));
    return failed;
}
