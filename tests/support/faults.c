/* Preloaded into the command, this makes calls fail. FAULTS holds any of these words:
 *   allocation=N  the Nth allocation fails, and FAULT_REACHED names a file that is then created
 *   thread        no thread can start
 *   close         closing a file that was written reports an error, as NFS does
 *   full          the disk is full after the first write
 *   crash         the first write to a file crashes, with errno as a failed allocation leaves it
 *   no-renameat2  the file system cannot rename without replacing, as NFS cannot
 *   no-tmpfile    the file system has no unnamed files
 *   forbidden-gpu every GPU's device file belongs to someone else */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC visibility push(default)

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name): glibc's
 * names */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static const char *fault(const char *word) {
    const char *faults = getenv("FAULTS"), *found = faults ? strstr(faults, word) : NULL;
    return found ? found + strlen(word) : NULL;
}

/* What libraries allocate before the program begins is not its to handle. */
static bool program_has_begun;

int setenv(const char *name, const char *value, int replace) {
    int (*real)(const char *, const char *, int);
    *(void **)&real = dlsym(RTLD_NEXT, "setenv");
    program_has_begun = true;
    return real(name, value, replace);
}

/* libwebp's lossless decoder and libtiff's table of tags crash when an allocation fails. That is theirs to
 * mend, so theirs are spared, and any crash that remains is ours. */
static _Thread_local bool is_spared;

int WebPDecode(const void *data, size_t size, void *settings) {
    __typeof__(WebPDecode) *real;
    *(void **)&real = dlsym(RTLD_NEXT, "WebPDecode");
    is_spared = true;
    const int status = real(data, size, settings);
    is_spared = false;
    return status;
}

static bool is_in_libtiff(const void *address) {
    Dl_info found;
    return dladdr(address, &found) && strstr(found.dli_fname, "libtiff");
}

static bool allocation_fails(void) {
    static atomic_long count;
    const char *chosen = program_has_begun && !is_spared ? fault("allocation=") : NULL,
               *reached = getenv("FAULT_REACHED");
    if (!chosen || !reached || ++count != strtol(chosen, NULL, 10))
        return false;
    syscall(SYS_close, creat(reached, 0666));
    errno = ENOMEM;
    return true;
}

int access(const char *path, int mode) {
    if (!fault("forbidden-gpu") || strncmp(path, "/dev/dri/", 9) != 0)
        return faccessat(AT_FDCWD, path, mode, 0);
    errno = EACCES;
    return -1;
}

void *malloc(size_t size) {
    return allocation_fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    return !is_in_libtiff(__builtin_return_address(0)) && allocation_fails() ? NULL
                                                                             : __libc_realloc(old, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return allocation_fails() ? NULL : __libc_memalign(alignment, size);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    __typeof__(pthread_create) *real;
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_create");
    return fault("thread") ? EAGAIN : real(thread, attributes, run, argument);
}

static int fail_with(int code) {
    errno = code;
    return -1;
}

int close(int descriptor) {
    const bool written = (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    const int result = (int)syscall(SYS_close, descriptor);
    return written && fault("close") ? fail_with(EIO) : result;
}

ssize_t write(int descriptor, const void *bytes, size_t count) {
    static atomic_int writes;
    if (fault("crash") && descriptor != STDERR_FILENO) {
        errno = ENOMEM;
        raise(SIGSEGV);
    }
    return fault("full") && descriptor != STDERR_FILENO && writes++ > 0
               ? fail_with(ENOSPC)
               : syscall(SYS_write, descriptor, bytes, count);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
    return fault("no-renameat2") ? fail_with(EINVAL)
                                 : (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int open64(const char *path, int flags, ...) {
    const bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    va_list arguments;
    va_start(arguments, flags);
    const int mode = unnamed || flags & O_CREAT ? va_arg(arguments, int) : 0;
    va_end(arguments);
    return unnamed && fault("no-tmpfile") ? fail_with(EOPNOTSUPP)
                                          : (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
