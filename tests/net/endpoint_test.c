/* Addresses as pure functions: nothing here opens a socket. */
#include "net/endpoint.h"
#include "support/test.h"

static weft_endpoint endpoint_of(const char *text)
{
    weft_endpoint endpoint;
    assert_true(weft_endpoint_parse(weft_str(text), &endpoint));
    return endpoint;
}

/* The first and last address of each block, and their neighbours outside it. */
static const struct class_case {
    const char *name, *use, *addresses;
} classes[] = {
    {"public IPv4", NULL,
     "1.0.0.0, 9.255.255.255, 11.0.0.0, 100.63.255.255, 100.128.0.0, 126.255.255.255, 128.0.0.0,"
     "169.253.255.255, 169.255.0.0, 172.15.255.255, 172.32.0.0, 191.255.255.255, 192.0.1.0,"
     "192.0.3.0, 192.88.98.255, 192.88.100.0, 192.167.255.255, 192.169.0.0, 198.17.255.255,"
     "198.20.0.0, 198.51.99.255, 198.51.101.0, 203.0.112.255, 203.0.114.0, 223.255.255.255"},
    {"public IPv6", NULL, "2000::, 2001:200::, 2001:db7:ffff::, 2001:db9::, 2003::, 3fff:1000::"},
    {"public IPv4 inside IPv6", NULL, "::ffff:11.0.0.0, 64:ff9b::11.0.0.0"},
    {"unspecified", "unspecified", "0.0.0.0, 0.255.255.255, ::, ::ffff:0.0.0.0"},
    {"loopback", "loopback", "127.0.0.0, 127.255.255.255, ::1, ::ffff:127.0.0.1, 64:ff9b::7f00:1"},
    {"private IPv4", "private",
     "10.0.0.0, 10.255.255.255, 172.16.0.0, 172.31.255.255, 192.168.0.0, 192.168.255.255"},
    {"private IPv6", "private", "fc00::, fdff:ffff::1, ::ffff:10.0.0.1, 64:ff9b::192.168.0.1"},
    {"link-local", "link-local", "169.254.0.0, 169.254.255.255, fe80::, febf::1, ::ffff:a9fe:1"},
    {"carrier-grade NAT", "carrier-grade NAT", "100.64.0.0, 100.127.255.255"},
    {"documentation", "documentation",
     "192.0.2.0, 192.0.2.255, 198.51.100.7, 203.0.113.255, 2001:db8::, 3fff:fff::1"},
    {"benchmarking", "benchmarking", "198.18.0.0, 198.19.255.255"},
    {"multicast", "multicast", "224.0.0.0, 239.255.255.255, ff00::, ff02::1"},
    {"6to4", "6to4", "2002::, 2002:7f00:1::"},
    {"reserved", "reserved",
     "192.0.0.0, 192.0.0.255, 192.88.99.1, 240.0.0.0, 255.255.255.255, ::2, ::127.0.0.1,"
     "::ffff:0:10.0.0.1, 64:ff9b:1::1, 100::1, 1fff::1, 2001::1, 2001:1ff::1, 4000::, fec0::1"},
};

static void check_class(void **state)
{
    const struct class_case *c = *state;
    weft_slice item;
    for (weft_slice list = weft_str(c->addresses); weft_slice_next_item(&list, &item);) {
        weft_endpoint endpoint;
        assert_true(weft_endpoint_parse(item, &endpoint));
        weft_slice use = weft_str(weft_endpoint_special_use(&endpoint));
        if (!weft_slice_equal(use, weft_str(c->use)))
            fail_msg("%.*s is \"%.*s\"", WEFT_SHOW(item), WEFT_SHOW(use));
    }
}

static const struct block_case {
    const char *name, *block, *address;
    bool contains;
} blocks[] = {
    {"an address holds itself", "10.1.2.3", "10.1.2.3", true},
    {"an address holds no other", "10.1.2.3", "10.1.2.2", false},
    {"the end of a block that splits a byte", "10.16.0.0/12", "10.31.255.255", true},
    {"just past that", "10.16.0.0/12", "10.32.0.0", false},
    {"host bits are ignored", "10.1.2.3/8", "10.200.0.1", true},
    {"all of IPv4", "0.0.0.0/0", "192.0.2.1", true},
    {"all of IPv4 holds no IPv6", "0.0.0.0/0", "::1", false},
    {"all of IPv6 holds no IPv4", "::/0", "127.0.0.1", false},
    {"IPv4 holds its mapped form", "10.0.0.0/8", "::ffff:10.0.0.1", true},
    {"IPv6", "fd00:1::/32", "fd00:1:ffff::1", true},
    {"IPv6 outside", "fd00:1::/32", "fd00:2::1", false},
};

static void check_block(void **state)
{
    const struct block_case *c = *state;
    weft_block block;
    assert_true(weft_block_parse(weft_str(c->block), &block));
    weft_endpoint endpoint = endpoint_of(c->address);
    assert_int_equal(weft_block_contains(&block, &endpoint), c->contains);
}

static void rejects_other_spellings(void **state)
{
    (void)state;
    static const char *const texts[] = {"",           "127.1",      "0x7f.0.0.1", "010.0.0.1",
                                        "[1.2.3.4]",  "1.2.3.4:80", "::1%lo",     "localhost",
                                        "1.2.3.4/33", "::/129",     "1.2.3.4/",   "1.2.3.4/-1"};
    weft_block block;
    for (size_t i = 0; i < WEFT_COUNT(texts); i++)
        assert_false(weft_block_parse(weft_str(texts[i]), &block));
    assert_false(weft_block_parse(WEFT_TEXT("1.2.3.4\0x"), &block));
}

static void shows_address_and_port(void **state)
{
    (void)state;
    weft_endpoint v4 = endpoint_of("192.0.2.1"), v6 = endpoint_of("[2001:DB8:0::1]");
    weft_endpoint_set_port(&v4, 80);
    weft_endpoint_set_port(&v6, 65535);
    assert_string_equal(weft_endpoint_show(&v4).text, "192.0.2.1:80");
    assert_string_equal(weft_endpoint_show(&v6).text, "[2001:db8::1]:65535");
}

int main(void)
{
    struct CMUnitTest class_tests[WEFT_COUNT(classes)], block_tests[WEFT_COUNT(blocks)];
    TABLE_TESTS(class_tests, classes, check_class);
    TABLE_TESTS(block_tests, blocks, check_block);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rejects_other_spellings),
        cmocka_unit_test(shows_address_and_port),
    };
    return cmocka_run_group_tests(class_tests, NULL, NULL) +
           cmocka_run_group_tests(block_tests, NULL, NULL) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
