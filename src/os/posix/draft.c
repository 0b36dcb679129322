/* A draft has no name until it is whole, where the file system can do that. Then even SIGKILL leaves nothing.
 */
#include "os/draft.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/posix/draft_names.h"
#include "os/posix/extras.h"

/* Only root can give a file away, and some file systems have no modes or lists: these do what they can. */
static void copy_permissions(const char *from, int descriptor) {
    struct stat old;
    if (stat(from, &old) != 0)
        return;
    if (fchown(descriptor, old.st_uid, old.st_gid) != 0)
        (void)!fchown(descriptor, (uid_t)-1, old.st_gid);
    fchmod(descriptor, old.st_mode & 07777);
    gb_copy_access_list(from, descriptor);
}

int gb_draft_create(gb_draft *draft, const char *destination) {
    char folder[GB_PATH_MAX + 1];
    int descriptor = gb_open_unnamed_file(gb_folder_of(destination, folder), 0666);
    if (descriptor < 0 && !gb_draft_take_name(draft, destination, gb_claim_by_creating, &descriptor))
        return -1;
    copy_permissions(destination, descriptor);
    return descriptor;
}

static bool claim_by_linking(const char *path, void *descriptor) {
    return gb_name_file(*(int *)descriptor, path);
}

gb_draft_fate gb_draft_publish(gb_draft *draft, int descriptor, const char *destination, bool replaces) {
    if (!draft->path[0] && !gb_draft_take_name(draft, destination, claim_by_linking, &descriptor)) {
        const int failure = errno;
        close(descriptor);
        errno = failure;
        return GB_NOT_NAMED;
    }
    if (close(descriptor) != 0)
        return GB_NOT_WRITTEN;
    return gb_draft_rename(draft, destination, replaces) ? GB_PUBLISHED : GB_NOT_MOVED;
}
