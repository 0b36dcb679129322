#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"

enum {
    MAX_LINKS = 40,
    NAME_ATTEMPTS = 1000
};

static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static _Atomic(const char *) name_to_remove;

static void remove_and_end(int signal_number) {
    const char *name = atomic_load(&name_to_remove);
    if (name)
        unlink(name);
    raise(signal_number);
}

void gb_output_guard_against_signals(void) {
    const struct sigaction removal = {.sa_handler = remove_and_end, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < GB_COUNT(ENDING_SIGNALS); i++) {
        struct sigaction present;
        if (sigaction(ENDING_SIGNALS[i], NULL, &present) == 0 && present.sa_handler != SIG_IGN)
            sigaction(ENDING_SIGNALS[i], &removal, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is an error like a full disk */
}

static bool fail(gb_output *output, const char *action) {
    output->reader_left = errno == EPIPE;
    return gb_fail(output->error, GPUBLUR_ERROR_INVALID, "cannot %s: %s", action, strerror(errno));
}

/* How much of a path is its folder, the last slash included. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

static bool join(char joined[PATH_MAX], const char *sibling, const char *name) {
    errno = ENAMETOOLONG;
    return snprintf(joined, PATH_MAX, "%.*s%s", name[0] == '/' ? 0 : folder_length(sibling), sibling, name) <
           PATH_MAX;
}

static bool names_a_descriptor(const char *path) {
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           strncmp(path, "/proc/", strlen("/proc/")) == 0;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static bool follow_links(gb_output *output, const char *path) {
    if (!join(output->path, "", path))
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[PATH_MAX] = {0}, next[PATH_MAX];
        if (names_a_descriptor(output->path) || readlink(output->path, target, sizeof target - 1) < 0)
            return true;
        if (!join(next, output->path, target))
            return false;
        memcpy(output->path, next, sizeof next);
    }
    errno = ELOOP;
    return false;
}

static int create_at(gb_output *output) {
    return output->descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

static int link_at(gb_output *output) {
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", output->descriptor);
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW);
}

/* Signals wait meanwhile, so that the handler knows of the name exactly when it exists. */
static bool take_temporary_name(gb_output *output, int (*claim)(gb_output *)) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    bool taken = false;
    errno = EEXIST;
    for (int attempt = 0; !taken && errno == EEXIST && attempt < NAME_ATTEMPTS; attempt++) {
        char name[48];
        snprintf(name, sizeof name, ".gpublur-%d-%d.tmp", (int)getpid(), attempt);
        taken = join(output->temporary, output->path, name) && claim(output) >= 0;
    }
    if (taken)
        atomic_store(&name_to_remove, output->temporary);
    else
        output->temporary[0] = '\0';
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return taken;
}

/* Only /proc can give an unnamed file a name later. */
static bool create_temporary(gb_output *output) {
    char folder[PATH_MAX];
    if (join(folder, output->path, ".") && access("/proc/self/fd", X_OK) == 0)
        output->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    return output->descriptor >= 0 || take_temporary_name(output, create_at) ||
           fail(output, "create a file in its folder");
}

static bool replace_existing(gb_output *output, const struct stat *old, int input_descriptor) {
    if (access(output->path, W_OK) != 0)
        return fail(output, "write");
    if (!create_temporary(output))
        return false;
    struct stat input;
    output->replaces_input =
        fstat(input_descriptor, &input) == 0 && input.st_dev == old->st_dev && input.st_ino == old->st_ino;
    /* Only root can give a file away, and some file systems have no modes: these do what they can. */
    if (fchown(output->descriptor, old->st_uid, old->st_gid) != 0)
        (void)!fchown(output->descriptor, (uid_t)-1, old->st_gid);
    fchmod(output->descriptor, old->st_mode & 07777);
    return true;
}

static bool open_directly(gb_output *output, bool standard) {
    output->direct = true;
    /* Opening /dev/stdout anew would lose the position in a file that the shell appends to. */
    output->descriptor = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(output->path, O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC);
    if (output->descriptor < 0)
        return fail(output, "write");
    if (isatty(output->descriptor))
        return gb_fail(output->error, GPUBLUR_ERROR_INVALID,
                       "is a terminal; name an output file, or redirect");
    return true;
}

bool gb_output_open(gb_output *output, const char *path, int input_descriptor, gb_error *error) {
    *output = (gb_output){.descriptor = -1, .error = error};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return open_directly(output, true);
    if (!follow_links(output, path))
        return fail(output, "write");
    struct stat old;
    if (stat(output->path, &old) != 0)
        return errno == ENOENT ? create_temporary(output) : fail(output, "write");
    if (!S_ISREG(old.st_mode) || names_a_descriptor(output->path))
        return open_directly(output, false);
    return replace_existing(output, &old, input_descriptor);
}

bool gb_output_write(gb_output *output, const void *bytes, size_t count) {
    for (const unsigned char *next = bytes; count > 0;) {
        const ssize_t written = TEMP_FAILURE_RETRY(write(output->descriptor, next, count));
        if (written < 0)
            return fail(output, "write");
        next += written;
        count -= (size_t)written;
    }
    return true;
}

static void forget_temporary_name(gb_output *output) {
    atomic_store(&name_to_remove, NULL);
    output->temporary[0] = '\0';
}

bool gb_output_commit(gb_output *output) {
    /* Syncing costs more than the blur, so it is kept for when a crash could lose the only copy. */
    if (output->replaces_input && fsync(output->descriptor) != 0)
        return fail(output, "write");
    if (!output->direct && !output->temporary[0] && !take_temporary_name(output, link_at))
        return fail(output, "create a file in its folder");
    const int closed = close(output->descriptor);
    output->descriptor = -1;
    if (closed != 0)
        return fail(output, "write");
    if (!output->direct && rename(output->temporary, output->path) != 0)
        return fail(output, "put the new file in place");
    forget_temporary_name(output);
    return true;
}

void gb_output_close(gb_output *output) {
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary[0])
        unlink(output->temporary);
    forget_temporary_name(output);
}
