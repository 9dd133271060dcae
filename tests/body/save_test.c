#include "support/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/pieces.h"

static weft_status save(const char *path, const char *content, weft_status ending)
{
    weft_source *source = source_in_pieces(weft_str(content), 2, ending);
    weft_error *error;
    weft_status status = weft_source_save(source, weft_str(path), &error);
    assert_status(error ? weft_error_kind(error) : WEFT_OK, status);
    weft_error_release(error);
    weft_source_release(source);
    return status;
}

/* Also that no temporary file lies beside the `files` that should. */
static void expect_file(const char *folder, const char *content, int files)
{
    DIR *directory = opendir(folder);
    int entries = 0;
    while (readdir(directory))
        entries++;
    closedir(directory);
    assert_int_equal(entries - 2, files);
    if (!content)
        return;
    weft_body *body;
    weft_source *source;
    weft_slice found;
    assert_ok(
        weft_body_new_file(WEFT_ABSENT, weft_str(scratch_printf("%s/f", folder)), &body, NULL));
    assert_ok(weft_body_open(body, &source, NULL));
    assert_ok(weft_source_read_all(source, 100, &found));
    assert_text(found, content);
    weft_source_release(source);
    weft_body_release(body);
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void a_new_file_appears_only_whole_and_obeys_the_umask(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *path = scratch_printf("%s/f", folder);
    umask(027);
    assert_status(save(path, "half", WEFT_ERR_TRUNCATED), WEFT_ERR_TRUNCATED);
    expect_file(folder, NULL, 0);
    assert_ok(save(path, "whole", WEFT_END));
    expect_file(folder, "whole", 1);
    assert_int_equal(mode_of(path), S_IFREG | 0640);
    assert_ok(save(path, "", WEFT_END));
    expect_file(folder, "", 1);
}

static void an_old_file_survives_failure_and_keeps_its_mode_and_links(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *path = scratch_file(folder, "f", WEFT_TEXT("old"));
    const char *link = scratch_printf("%s/link", folder);
    assert_int_equal(chmod(path, 0751) | symlink("f", link), 0);
    assert_status(save(link, "half", WEFT_ERR_TIMEOUT), WEFT_ERR_TIMEOUT);
    expect_file(folder, "old", 2);
    assert_ok(save(link, "new", WEFT_END));
    expect_file(folder, "new", 2);
    assert_int_equal(mode_of(path), S_IFREG | 0751);
    assert_true(S_ISLNK(mode_of(link)));
}

static void a_failed_write_keeps_the_old_file(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *path = scratch_file(folder, "f", WEFT_TEXT("old"));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){5, usual.rlim_max});
    weft_status status = save(path, "too long", WEFT_END);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_status(status, WEFT_ERR_FILE);
    expect_file(folder, "old", 1);
}

static void a_saving_source_passes_pieces_on_and_can_be_given_up(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *path = scratch_file(folder, "f", WEFT_TEXT("old"));
    weft_source *source = source_in_pieces(WEFT_TEXT("one,two"), 3, WEFT_END), *saving;
    weft_slice piece;
    assert_ok(weft_source_new_saving(source, weft_str(path), &saving, NULL));
    assert_ok(weft_source_read(saving, &piece));
    assert_text(piece, "one");
    weft_source_release(saving);
    expect_file(folder, "old", 1);

    weft_buffer rest = {0};
    assert_ok(weft_source_new_saving(source, weft_str(path), &saving, NULL));
    assert_status(drain_source(saving, &rest), WEFT_END);
    assert_text(scratch_keep(&rest), ",two");
    expect_file(folder, ",two", 1);
    weft_source_release(saving);
    weft_source_release(source);
}

static void what_is_no_regular_file_is_refused_and_left_alone(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *fifo = scratch_printf("%s/fifo", folder);
    assert_int_equal(mkfifo(fifo, 0600), 0);
    assert_status(save(fifo, "x", WEFT_END), WEFT_ERR_FILE);
    assert_status(save(folder, "x", WEFT_END), WEFT_ERR_FILE);
    assert_status(save(scratch_printf("%s/missing/f", folder), "x", WEFT_END), WEFT_ERR_FILE);
    assert_status(save("", "x", WEFT_END), WEFT_ERR_INVALID);
    assert_true(S_ISFIFO(mode_of(fifo)));
    expect_file(folder, NULL, 1);
}

static void a_device_is_written_in_place(void **state)
{
    (void)state;
    char seen[8] = "";
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0)
        skip();
    assert_int_equal(grantpt(terminal) | unlockpt(terminal), 0);
    assert_ok(save(ptsname(terminal), "hi", WEFT_END));
    assert_int_equal(read(terminal, seen, sizeof seen - 1), 2);
    assert_string_equal(seen, "hi");
    close(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_file_appears_only_whole_and_obeys_the_umask),
        cmocka_unit_test(an_old_file_survives_failure_and_keeps_its_mode_and_links),
        cmocka_unit_test(a_failed_write_keeps_the_old_file),
        cmocka_unit_test(a_saving_source_passes_pieces_on_and_can_be_given_up),
        cmocka_unit_test(what_is_no_regular_file_is_refused_and_left_alone),
        cmocka_unit_test(a_device_is_written_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
