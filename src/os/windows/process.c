#include "os/process.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "gpublur.h"
#include "os/windows/win32.h"

int gb_process_id(void) {
    return (int)GetCurrentProcessId();
}

void gb_set_default_variable(const char *name, const char *value) {
    if (!getenv(name))
        _putenv_s(name, value);
}

/* A mask tells of 64 CPUs at most. Unless it leaves some out, the process may use all that there are. */
int gb_usable_cpus(void) {
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    const int count =
        allowed != all ? __builtin_popcountll(allowed) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return gb_clamp(count, 1, GPUBLUR_MAX_THREADS);
}

/* Containers and schedulers limit a process through its job. */
uint64_t gb_memory_quota(void) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job = {0};
    QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL);
    const DWORD limits = job.BasicLimitInformation.LimitFlags;
    const uint64_t of_job = limits & JOB_OBJECT_LIMIT_JOB_MEMORY ? job.JobMemoryLimit : UINT64_MAX,
                   of_process =
                       limits & JOB_OBJECT_LIMIT_PROCESS_MEMORY ? job.ProcessMemoryLimit : UINT64_MAX;
    return of_job < of_process ? of_job : of_process;
}

uint64_t gb_address_space_limit(void) {
    return UINT64_MAX;
}

/* As on Linux. It is only reserved, and the program's own is set to the same when it is linked. */
uint64_t gb_default_stack_bytes(void) {
    return 8 << 20;
}

/* The runtime has 8192, which is more than the most threads need. */
int gb_free_descriptors(int enough) {
    return enough;
}

size_t gb_page_bytes(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}
