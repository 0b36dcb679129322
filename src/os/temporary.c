#include "os/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"

enum {
    NAME_ATTEMPTS = 1000
};

static const int ENDING_SIGNALS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                     SIGXCPU, SIGSEGV, SIGBUS,  SIGABRT};

/* A handler cannot take the lock. So it stops new changes, waits for those under way, and has the list to
 * itself. A thread blocks signals while it makes a change, so the handler never waits for its own thread. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gb_temporary *existing;
static atomic_int changes_under_way;
static atomic_bool ending;

static void remove_and_end(int signal_number) {
    ending = true;
    while (changes_under_way > 0)
        continue;
    for (const gb_temporary *temporary = existing; temporary; temporary = temporary->next)
        unlink(temporary->path);
    raise(signal_number);
}

void gb_guard_against_signals(void) {
    const struct sigaction removal = {.sa_handler = remove_and_end, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < GB_COUNT(ENDING_SIGNALS); i++) {
        struct sigaction present;
        if (sigaction(ENDING_SIGNALS[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(ENDING_SIGNALS[i], &removal, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit is an error like a full disk */
}

static sigset_t begin_change(void) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    changes_under_way++;
    if (ending) {
        changes_under_way--;
        for (;;)
            pause();
    }
    return previous;
}

static void end_change(gb_temporary *temporary, bool exists, const sigset_t *previous) {
    pthread_mutex_lock(&lock);
    gb_temporary **link = &existing;
    while (*link && *link != temporary)
        link = &(*link)->next;
    if (!*link)
        temporary->next = NULL;
    *link = exists ? temporary : temporary->next;
    pthread_mutex_unlock(&lock);
    if (!exists)
        temporary->path[0] = '\0';
    changes_under_way--;
    pthread_sigmask(SIG_SETMASK, previous, NULL);
}

bool gb_temporary_take(gb_temporary *temporary, const char *folder, gb_claim *claim, void *argument) {
    static atomic_uint names_tried;
    const sigset_t previous = begin_change();
    bool taken = false;
    errno = EEXIST;
    for (int attempt = 0; !taken && errno == EEXIST && attempt < NAME_ATTEMPTS; attempt++) {
        errno = ENAMETOOLONG;
        taken = snprintf(temporary->path, sizeof temporary->path, "%s" GB_TEMPORARY_PREFIX "%d-%u.tmp",
                         folder, (int)getpid(), names_tried++) < GB_PATH_MAX &&
                claim(temporary->path, argument);
    }
    end_change(temporary, taken, &previous);
    return taken;
}

/* NFS has no such rename, but its links are as atomic. */
static bool rename_to_free_name(const char *from, const char *to) {
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    if ((errno != EINVAL && errno != ENOSYS) || link(from, to) != 0)
        return false;
    unlink(from);
    return true;
}

bool gb_temporary_rename(gb_temporary *temporary, const char *path, bool replaces) {
    const sigset_t previous = begin_change();
    const bool renamed =
        replaces ? rename(temporary->path, path) == 0 : rename_to_free_name(temporary->path, path);
    end_change(temporary, !renamed, &previous);
    return renamed;
}

void gb_temporary_remove(gb_temporary *temporary) {
    if (!temporary->path[0])
        return;
    const sigset_t previous = begin_change();
    unlink(temporary->path);
    end_change(temporary, false, &previous);
}
