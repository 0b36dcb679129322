/* A container's quotas, from a made-up /proc and /sys. */
#include <ftw.h>
#include <stdio.h>

#include "os/linux/cgroup.h"
#include "support/testing.h"
#include "tool/io/paths.h"

static char root[64];

static int set_up(void **state) {
    snprintf(root, sizeof root, "cgroup-XXXXXX");
    return !mkdtemp(root);
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk) {
    return remove(path);
}

static int tear_down(void **state) {
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    assert_true(gb_make_folders_for(path, &(gb_error){0}));
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void the_tightest_group_of_version_2_counts(void **state) {
    assert_int_equal(gb_cgroup_cpus(root), 0);
    put("proc/self/cgroup", "0::/pods/one\n");
    put("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/pods/one/memory.max", "max\n");
    assert_int_equal(gb_cgroup_cpus(root), 0);
    assert_int_equal(gb_cgroup_memory(root), 0);
    put("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
    put("sys/fs/cgroup/memory.max", "9000000\n");
    put("sys/fs/cgroup/pods/one/memory.max", "5000000\n");
    assert_int_equal(gb_cgroup_cpus(root), 3);
    assert_int_equal(gb_cgroup_memory(root), 5000000);
}

static void version_1_is_read_where_only_its_own_group_is_mounted(void **state) {
    put("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/abc\n3:memory:/docker/abc\n0::/\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    assert_int_equal(gb_cgroup_cpus(root), 1);
    assert_int_equal(gb_cgroup_memory(root), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_tightest_group_of_version_2_counts, set_up, tear_down),
        cmocka_unit_test_setup_teardown(version_1_is_read_where_only_its_own_group_is_mounted, set_up,
                                        tear_down)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
