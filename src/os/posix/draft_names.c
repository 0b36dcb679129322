#include "os/posix/draft_names.h"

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
#include "os/posix/extras.h"

static const int ENDING_SIGNALS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                     SIGXCPU, SIGSEGV, SIGBUS,  SIGABRT};

/* A handler cannot take the lock. So it stops new changes, waits for those under way, and has the list to
 * itself. A thread blocks signals while it makes a change, so the handler never waits for its own thread. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static gb_draft *existing;
static atomic_int changes_under_way;
static atomic_bool ending;

static void remove_and_end(int signal_number) {
    ending = true;
    while (changes_under_way > 0)
        continue;
    for (const gb_draft *draft = existing; draft; draft = draft->next)
        unlink(draft->path);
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

static void end_change(gb_draft *draft, bool exists, const sigset_t *previous) {
    pthread_mutex_lock(&lock);
    gb_draft **link = &existing;
    while (*link && *link != draft)
        link = &(*link)->next;
    if (!*link)
        draft->next = NULL;
    *link = exists ? draft : draft->next;
    pthread_mutex_unlock(&lock);
    if (!exists)
        draft->path[0] = '\0';
    changes_under_way--;
    pthread_sigmask(SIG_SETMASK, previous, NULL);
}

bool gb_draft_take_name(gb_draft *draft, const char *sibling, gb_claim *claim, void *argument) {
    const sigset_t previous = begin_change();
    const bool taken = gb_claim_draft_name(draft->path, sibling, claim, argument);
    end_change(draft, taken, &previous);
    return taken;
}

/* Where there is no such rename, as on NFS, a link is as atomic. FAT and Android have neither, and there a
 * file that comes between the look and the rename is replaced. */
static bool rename_to_free_name(const char *from, const char *to) {
    if (gb_rename_without_replacing(from, to))
        return true;
    if (errno != EINVAL && errno != ENOSYS)
        return false;
    if (link(from, to) == 0) {
        unlink(from);
        return true;
    }
    if (gb_look_at_name(to).kind == GB_ABSENT)
        return rename(from, to) == 0;
    errno = EEXIST;
    return false;
}

bool gb_draft_rename(gb_draft *draft, const char *path, bool replaces) {
    const sigset_t previous = begin_change();
    const bool renamed = replaces ? rename(draft->path, path) == 0 : rename_to_free_name(draft->path, path);
    end_change(draft, !renamed, &previous);
    return renamed;
}

void gb_draft_discard(gb_draft *draft) {
    if (!draft->path[0])
        return;
    const sigset_t previous = begin_change();
    unlink(draft->path);
    end_change(draft, false, &previous);
}
