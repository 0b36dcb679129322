#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/numbers.h"
#include "os/file.h"

enum {
    MAX_LINKS = 40
};

static bool fail(gb_output *output, const char *action) {
    output->reader_left = errno == EPIPE;
    return gb_fail(output->error, GPUBLUR_ERROR_INVALID, "cannot %s: %s", action, strerror(errno));
}

/* How much of a path is its folder, the last slash included. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

static bool join(char joined[GB_PATH_MAX], const char *sibling, const char *name) {
    errno = ENAMETOOLONG;
    return snprintf(joined, GB_PATH_MAX, "%.*s%s", name[0] == '/' ? 0 : folder_length(sibling), sibling,
                    name) < GB_PATH_MAX;
}

/* The descriptor of ours that a path stands for, or -1. Opening such a path anew would lose the position in
 * a file that the shell appends to. */
static int descriptor_named(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < GB_COUNT(folders); i++) {
        const size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) == 0 && path[length] &&
            !path[length + strspn(path + length, "0123456789")])
            return (int)strtol(path + length, NULL, 10);
    }
    return -1;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static bool follow_links(gb_output *output, const char *path) {
    if (!join(output->path, "", path))
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[GB_PATH_MAX] = {0}, next[GB_PATH_MAX];
        if (descriptor_named(output->path) >= 0 || readlink(output->path, target, sizeof target - 1) < 0)
            return true;
        if (!join(next, output->path, target))
            return false;
        memcpy(output->path, next, sizeof next);
    }
    errno = ELOOP;
    return false;
}

static bool create_at(const char *path, void *descriptor) {
    *(int *)descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return *(int *)descriptor >= 0;
}

static bool link_at(const char *path, void *descriptor) {
    char unnamed[32];
    snprintf(unnamed, sizeof unnamed, "/proc/self/fd/%d", *(int *)descriptor);
    return linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static bool take_temporary_name(gb_output *output, gb_claim *claim) {
    char folder[GB_PATH_MAX];
    return (join(folder, output->path, "") &&
            gb_temporary_take(&output->temporary, folder, claim, &output->descriptor)) ||
           fail(output, "create a file in its folder");
}

/* Only /proc can give an unnamed file a name later. */
static bool create_temporary(gb_output *output) {
    char folder[GB_PATH_MAX];
    if (join(folder, output->path, ".") && access("/proc/self/fd", X_OK) == 0)
        output->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
    return output->descriptor >= 0 || take_temporary_name(output, create_at);
}

static bool is_same_file(const struct stat *file, int descriptor) {
    struct stat other;
    return fstat(descriptor, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
}

/* Only root can give a file away, and some file systems have no modes or lists: these do what they can. */
static void copy_permissions(const gb_output *output, const struct stat *old) {
    static const char access_list[] = "system.posix_acl_access";
    if (fchown(output->descriptor, old->st_uid, old->st_gid) != 0)
        (void)!fchown(output->descriptor, (uid_t)-1, old->st_gid);
    fchmod(output->descriptor, old->st_mode & 07777);
    char list[XATTR_SIZE_MAX];
    const ssize_t size = getxattr(output->path, access_list, list, sizeof list);
    if (size > 0)
        fsetxattr(output->descriptor, access_list, list, (size_t)size, 0);
    else
        fremovexattr(output->descriptor, access_list);
}

static bool replace_existing(gb_output *output, const struct stat *old, int input_descriptor) {
    if (access(output->path, W_OK) != 0)
        return fail(output, "write");
    if (!create_temporary(output))
        return false;
    output->replaces_input = is_same_file(old, input_descriptor);
    copy_permissions(output, old);
    return true;
}

static bool write_directly(gb_output *output, int descriptor, int input_descriptor) {
    output->direct = true;
    output->descriptor = descriptor;
    struct stat file;
    if (descriptor < 0 || fstat(descriptor, &file) != 0)
        return fail(output, "write");
    if (isatty(descriptor))
        return gb_fail(output->error, GPUBLUR_ERROR_INVALID,
                       "is a terminal; name an output file, or redirect");
    if (S_ISREG(file.st_mode) && is_same_file(&file, input_descriptor))
        return gb_fail(output->error, GPUBLUR_ERROR_INVALID,
                       "is the input; to work in place, give its name as the output");
    return true;
}

bool gb_output_open(gb_output *output, const char *path, int input_descriptor, gb_error *error) {
    *output = (gb_output){.descriptor = -1, .destination = -1, .error = error};
    const bool standard = strcmp(path, "-") == 0;
    if (!standard && !follow_links(output, path))
        return fail(output, "write");
    const int named = standard ? STDOUT_FILENO : descriptor_named(output->path);
    if (named >= 0)
        return write_directly(output, fcntl(named, F_DUPFD_CLOEXEC, 0), input_descriptor);
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? create_temporary(output) : fail(output, "write");
    if (!S_ISREG(old.st_mode))
        return write_directly(output, open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC), input_descriptor);
    return replace_existing(output, &old, input_descriptor);
}

/* Memory is the last resort, for a container that has nowhere to write. */
bool gb_output_make_seekable(gb_output *output) {
    if (!output->direct)
        return true;
    const char *folder = getenv("TMPDIR");
    output->destination = output->descriptor;
    output->descriptor = open(folder && folder[0] ? folder : P_tmpdir, O_RDWR | O_TMPFILE | O_CLOEXEC, 0600);
    if (output->descriptor < 0)
        output->descriptor = memfd_create("gpublur", MFD_CLOEXEC);
    return output->descriptor >= 0 || fail(output, "hold the file until it is whole");
}

bool gb_output_write(gb_output *output, const void *bytes, size_t count) {
    return gb_write_all(output->descriptor, bytes, count) || fail(output, "write");
}

bool gb_output_patch(gb_output *output, uint64_t offset, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t written =
            pwrite(output->descriptor, (const char *)bytes + done, count - done, (off_t)(offset + done));
        if (written < 0)
            return fail(output, "write");
        done += (size_t)written;
    }
    return true;
}

static bool pass_on_held_file(gb_output *output) {
    const int held = output->descriptor;
    output->descriptor = output->destination;
    output->destination = held;
    unsigned char bytes[1 << 16];
    for (off_t offset = 0;;) {
        const ssize_t count = pread(held, bytes, sizeof bytes, offset);
        if (count <= 0)
            return count == 0 || fail(output, "write");
        if (!gb_output_write(output, bytes, (size_t)count))
            return false;
        offset += count;
    }
}

bool gb_output_commit(gb_output *output) {
    if (output->destination >= 0 && !pass_on_held_file(output))
        return false;
    /* Syncing costs more than the blur, so it is kept for when a crash could lose the only copy. */
    if (output->replaces_input && fsync(output->descriptor) != 0)
        return fail(output, "write");
    if (!output->direct && !output->temporary.path[0] && !take_temporary_name(output, link_at))
        return false;
    const int closed = close(output->descriptor);
    output->descriptor = -1;
    if (closed != 0)
        return fail(output, "write");
    if (output->direct || gb_temporary_rename(&output->temporary, output->path, !output->keeps_existing))
        return true;
    output->was_dropped = output->keeps_existing && errno == EEXIST;
    return output->was_dropped || fail(output, "put the new file in place");
}

void gb_output_close(gb_output *output) {
    if (!output->error)
        return;
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->destination >= 0)
        close(output->destination);
    gb_temporary_remove(&output->temporary);
}
