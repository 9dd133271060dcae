#include "support/test.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/heap.h"
#include "base/map.h"
#include "loop/burst.h"

static void tokens_are_those_of_rfc_9110(void **state)
{
    (void)state;
    for (int byte = 0; byte < 256; byte++) {
        bool letter = (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
        bool expected = letter || (byte != 0 && strchr("0123456789!#$%&'*+-.^_`|~", byte));
        assert_int_equal(weft_is_token_char((char)byte), expected);
    }
}

static void a_field_value_has_no_control_byte_but_tab_anywhere(void **state)
{
    (void)state;
    char text[25];
    for (size_t length = 1; length <= sizeof text; length++)
        for (size_t at = 0; at < length; at++)
            for (int byte = 0; byte < 256; byte++) {
                memset(text, 'a', sizeof text);
                text[at] = (char)byte;
                assert_int_equal(weft_slice_is_field_value((weft_slice){text, length}),
                                 byte == '\t' || (byte >= ' ' && byte != 0x7f));
            }
}

static void decimals_do_not_wrap_or_take_signs(void **state)
{
    (void)state;
    uint64_t value = 0;
    assert_ok(weft_slice_to_decimal(WEFT_TEXT("99"), 99, &value));
    assert_int_equal(value, 99);
    assert_status(weft_slice_to_decimal(WEFT_TEXT("100"), 99, &value), WEFT_ERR_LIMIT);
    assert_status(weft_slice_to_decimal(WEFT_TEXT("18446744073709551616"), UINT64_MAX, &value),
                  WEFT_ERR_LIMIT);
    assert_status(weft_slice_to_decimal(WEFT_TEXT("+1"), 99, &value), WEFT_ERR_INVALID);
    assert_status(weft_slice_to_decimal(WEFT_TEXT(""), 99, &value), WEFT_ERR_INVALID);
}

static void list_items_keep_quoted_commas(void **state)
{
    (void)state;
    weft_slice list = WEFT_TEXT(" a ,, b=\"x,\\\"y\" ,"), item;
    assert_true(weft_slice_next_item(&list, &item));
    assert_text(item, "a");
    assert_true(weft_slice_next_item(&list, &item));
    assert_text(item, "b=\"x,\\\"y\"");
    assert_false(weft_slice_next_item(&list, &item));
}

static void buffer_keeps_order_and_stays_small_while_draining(void **state)
{
    (void)state;
    weft_buffer buffer = {0};
    uint64_t seed = 1;
    unsigned char written = 0, read = 0;
    for (int round = 0; round < 20000; round++) {
        for (uint64_t n = random_next(&seed) % 40; n > 0; n--)
            assert_true(weft_buffer_append_byte(&buffer, (char)written++));
        while (weft_buffer_length(&buffer) > 30) {
            assert_int_equal((unsigned char)weft_buffer_slice(&buffer).data[0], read++);
            weft_buffer_consume(&buffer, 1);
        }
    }
    assert_true(buffer.capacity <= 256);
    weft_buffer_free(&buffer);
}

static void heap_gives_the_least_after_any_changes(void **state)
{
    (void)state;
    weft_heap heap = {0};
    weft_heap_node nodes[64] = {0};
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        weft_heap_node *node = &nodes[random_next(&seed) % WEFT_COUNT(nodes)];
        if (round % 7 == 0 && heap.least)
            node = heap.least;
        if (weft_heap_holds(node))
            weft_heap_remove(&heap, node);
        else
            weft_heap_insert(&heap, node, (int64_t)(random_next(&seed) % 1000));
        int64_t least = WEFT_NEVER;
        for (size_t i = 0; i < WEFT_COUNT(nodes); i++)
            if (weft_heap_holds(&nodes[i]))
                least = WEFT_MIN(least, nodes[i].key);
        assert_int_equal(heap.least ? heap.least->key : WEFT_NEVER, least);
    }
}

static void keys_that_come_in_order_leave_without_a_comparison(void **state)
{
    (void)state;
    weft_heap heap = {0};
    weft_heap_node nodes[100];
    for (size_t i = 0; i < WEFT_COUNT(nodes); i++)
        weft_heap_insert(&heap, &nodes[i], (int64_t)i / 2);
    for (size_t i = 0; i < WEFT_COUNT(nodes); i++) {
        assert_ptr_equal(heap.least, &nodes[i]);
        assert_true(!nodes[i].child || !nodes[i].child->sibling);
        weft_heap_remove(&heap, &nodes[i]);
    }
    assert_null(heap.least);
}

static void map_finds_and_walks_what_it_holds(void **state)
{
    (void)state;
    static weft_map_node nodes[1000];
    weft_map map = {0};
    for (size_t i = 0; i < WEFT_COUNT(nodes); i++)
        weft_map_insert(&map, &nodes[i], weft_hash((weft_slice){(char *)&i, sizeof i}, 3));
    for (size_t i = 0; i < WEFT_COUNT(nodes); i += 2)
        weft_map_remove(&map, &nodes[i]);
    for (size_t i = 0; i < WEFT_COUNT(nodes); i++)
        assert_ptr_equal(weft_map_find(&map, nodes[i].hash), i % 2 ? &nodes[i] : NULL);
    size_t walked = 0;
    for (weft_map_node *node = weft_map_after(&map, NULL); node; node = weft_map_after(&map, node))
        walked++;
    assert_int_equal(walked, 500);
    weft_map_free(&map);
}

static void errors_escape_control_bytes_and_copy_when_shared(void **state)
{
    (void)state;
    weft_error *error = weft_error_format(WEFT_ERR_PROTOCOL, "bad %s", "a\r\n\033");
    assert_string_equal(weft_error_message(error), "bad a\\x0d\\x0a\\x1b");
    weft_error *sent =
        weft_error_with_delivery(weft_error_retain(error), WEFT_DELIVERY_MAYBE_PROCESSED);
    assert_int_equal(weft_error_delivery(error), WEFT_DELIVERY_NOT_SENT);
    assert_int_equal(weft_error_delivery(sent), WEFT_DELIVERY_MAYBE_PROCESSED);
    weft_error_release(error);
    weft_error_release(sent);
}

static void only_writes_in_a_burst_wait(void **state)
{
    (void)state;
    /* In microseconds. An answer comes before each write that is marked so. */
    static const struct {
        int64_t gap;
        bool answered, waits;
    } writes[] = {
        {9000, false, false}, {10, false, false},  {10, false, true}, {200, false, false},
        {10, true, false},    {10, true, false},   {10, true, false}, {10, false, false},
        {10, false, true},    {500, true, true},   {10, true, false}, {10, false, false},
        {10, false, true},    {2000, true, false},
    };
    weft_burst burst = {0};
    int64_t now = 0;
    for (size_t i = 0; i < WEFT_COUNT(writes); i++) {
        if (writes[i].answered)
            weft_burst_note_answer(&burst);
        now += writes[i].gap * 1000;
        assert_int_equal(weft_burst_continues(&burst, now), writes[i].waits);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_are_those_of_rfc_9110),
        cmocka_unit_test(a_field_value_has_no_control_byte_but_tab_anywhere),
        cmocka_unit_test(decimals_do_not_wrap_or_take_signs),
        cmocka_unit_test(list_items_keep_quoted_commas),
        cmocka_unit_test(buffer_keeps_order_and_stays_small_while_draining),
        cmocka_unit_test(heap_gives_the_least_after_any_changes),
        cmocka_unit_test(keys_that_come_in_order_leave_without_a_comparison),
        cmocka_unit_test(map_finds_and_walks_what_it_holds),
        cmocka_unit_test(only_writes_in_a_burst_wait),
        cmocka_unit_test(errors_escape_control_bytes_and_copy_when_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
