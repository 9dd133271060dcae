/* Files, descriptors and forms as bodies. */
#include "support/scratch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "http/body.h"
#include "support/pieces.h"

static weft_body *file_body(const char *path)
{
    weft_body *body;
    assert_ok(weft_body_new_file(WEFT_TEXT("text/plain"), weft_str(path), &body, NULL));
    return body;
}

static weft_source *opened(weft_body *body)
{
    weft_source *source;
    assert_ok(weft_body_open(body, &source, NULL));
    return source;
}

static void expect_content(weft_body *body, weft_slice expected)
{
    weft_source *source = opened(body);
    weft_slice content;
    assert_ok(weft_source_read_all(source, UINT64_MAX, &content));
    assert_true(weft_slice_equal(content, expected));
    weft_source_release(source);
}

static void a_file_of_any_length_can_be_read_twice(void **state)
{
    (void)state;
    static const size_t lengths[] = {0, 1, 131071, 131072, 131073, 262144, 1000000};
    for (size_t i = 0; i < WEFT_COUNT(lengths); i++) {
        weft_slice content = scratch_pattern(lengths[i]);
        weft_body *body = file_body(scratch_file(NULL, "f", content));
        assert_int_equal(weft_body_length(body), lengths[i]);
        assert_false(weft_body_one_shot(body));
        expect_content(body, content);
        expect_content(body, content);
        weft_body_release(body);
    }
}

static void a_relative_path_survives_a_chdir(void **state)
{
    (void)state;
    const char *folder = scratch_folder();
    scratch_file(folder, "f", WEFT_TEXT("here"));
    int before = open(".", O_RDONLY);
    assert_int_equal(chdir(folder), 0);
    weft_body *body = file_body("f");
    assert_int_equal(fchdir(before), 0);
    close(before);
    expect_content(body, WEFT_TEXT("here"));
    weft_body_release(body);
}

static void a_change_of_size_fails_before_the_last_byte(void **state)
{
    (void)state;
    for (off_t size = 262143; size <= 262145; size += 2) {
        const char *path = scratch_file(NULL, "f", scratch_pattern(262144));
        weft_body *body = file_body(path);
        weft_source *source = opened(body), *second;
        assert_int_equal(truncate(path, size), 0);

        weft_buffer out = {0};
        assert_status(drain_source(source, &out), WEFT_ERR_FILE);
        assert_true(weft_buffer_length(&out) < 262144);
        assert_non_null(
            strstr(weft_error_message(source->error), size < 262144 ? "shrank" : "grew"));
        assert_status(weft_body_open(body, &second, NULL), WEFT_ERR_FILE);
        weft_buffer_free(&out);
        weft_source_release(source);
        weft_body_release(body);
    }
}

static void a_file_that_claims_no_size_is_read_to_its_end(void **state)
{
    (void)state;
    weft_body *body = file_body("/proc/sys/kernel/ostype");
    assert_int_equal(weft_body_length(body), -1);
    expect_content(body, WEFT_TEXT("Linux\n"));
    weft_body_release(body);
}

static void bad_files_are_named(void **state)
{
    (void)state;
    weft_body *body;
    weft_error *error;
    const char *folder = scratch_folder(), *missing = scratch_printf("%s/missing", folder);
    assert_status(weft_body_new_file(WEFT_ABSENT, weft_str(missing), &body, &error), WEFT_ERR_FILE);
    assert_string_equal(weft_error_message(error),
                        scratch_printf("cannot read %s: No such file or directory", missing));
    weft_error_release(error);
    weft_slice path = weft_str(scratch_file(folder, "f", WEFT_TEXT("")));
    assert_status(weft_body_new_file(WEFT_ABSENT, weft_str(folder), &body, NULL), WEFT_ERR_FILE);
    assert_status(weft_body_new_file(WEFT_TEXT("a/b\r\nX: y"), path, &body, NULL),
                  WEFT_ERR_INVALID);
    assert_status(
        weft_body_new_file(WEFT_ABSENT, (weft_slice){path.data, path.length + 1}, &body, NULL),
        WEFT_ERR_INVALID);
    assert_status(weft_body_new_descriptor(WEFT_ABSENT, -1, &body, NULL), WEFT_ERR_FILE);
    int write_only = open(path.data, O_WRONLY);
    assert_status(weft_body_new_descriptor(WEFT_ABSENT, write_only, &body, NULL), WEFT_ERR_FILE);
    close(write_only);
    assert_null(body);
}

static void a_descriptor_is_read_from_its_offset_and_outlives_its_name(void **state)
{
    (void)state;
    const char *path = scratch_file(NULL, "f", WEFT_TEXT("skip:rest"));
    int fd = open(path, O_RDONLY);
    weft_body *body;
    assert_int_equal(lseek(fd, 5, SEEK_SET), 5);
    assert_ok(weft_body_new_descriptor(WEFT_ABSENT, fd, &body, NULL));
    unlink(path);
    expect_content(body, WEFT_TEXT("rest"));
    assert_int_equal(lseek(fd, 0, SEEK_CUR), 5);
    close(fd);
    expect_content(body, WEFT_TEXT("rest"));
    weft_body_release(body);
}

static void a_fifo_goes_to_its_first_reader_alone(void **state)
{
    (void)state;
    const char *path = scratch_printf("%s/fifo", scratch_folder());
    assert_int_equal(mkfifo(path, 0600), 0);
    weft_body *body = file_body(path);
    assert_true(weft_body_one_shot(body));
    weft_source *late = opened(body), *third;
    assert_true(weft_body_replayable(body));

    int writer = open(path, O_WRONLY);
    assert_int_equal(write(writer, "once", 4), 4);
    close(writer);
    expect_content(body, WEFT_TEXT("once"));
    assert_false(weft_body_replayable(body));
    weft_slice piece;
    assert_status(weft_source_read(late, &piece), WEFT_ERR_BODY);
    assert_status(weft_body_open(body, &third, NULL), WEFT_ERR_BODY);
    weft_source_release(late);
    weft_body_release(body);
}

static void a_form_keeps_its_order_and_escapes_its_text(void **state)
{
    (void)state;
    const weft_form_field fields[] = {
        {WEFT_SLICE_OF("a b"), WEFT_SLICE_OF("1+1=2&x%20")},
        {WEFT_SLICE_OF("*-._~"), WEFT_SLICE_OF("\xc3\xa9\r\n\0")},
        {WEFT_SLICE_OF("a b")},
        {WEFT_SLICE_OF("c%20d"), WEFT_SLICE_OF("e+f&g"), WEFT_FORM_ENCODED},
    };
    weft_body *body;
    assert_ok(weft_body_new_form(fields, WEFT_COUNT(fields), &body));
    assert_text(weft_body_media_type(body), "application/x-www-form-urlencoded");
    assert_text(body->bytes, "a+b=1%2B1%3D2%26x%2520&*-._%7E=%C3%A9%0D%0A%00&a+b=&c%20d=e+f%26g");
    weft_body_release(body);
    assert_ok(weft_body_new_form(NULL, 0, &body));
    assert_int_equal(weft_body_length(body), 0);
    weft_body_release(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_of_any_length_can_be_read_twice),
        cmocka_unit_test(a_relative_path_survives_a_chdir),
        cmocka_unit_test(a_change_of_size_fails_before_the_last_byte),
        cmocka_unit_test(a_file_that_claims_no_size_is_read_to_its_end),
        cmocka_unit_test(bad_files_are_named),
        cmocka_unit_test(a_descriptor_is_read_from_its_offset_and_outlives_its_name),
        cmocka_unit_test(a_fifo_goes_to_its_first_reader_alone),
        cmocka_unit_test(a_form_keeps_its_order_and_escapes_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
