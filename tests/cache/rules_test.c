/* The rules of RFC 9111, as scripts of requests. Each runs from memory, from disk, and over both.
 */
#include "cache/freshness.h"
#include "cache/harness.h"
#include "http/syntax/date.h"

typedef struct step {
    /* The cache's status and reason, the response's status, and the step whose body it has. */
    const char *expect;
    const char *reply; /* Its headers. "@N" is the date N seconds after the script's start. */
    const char *send;
    int after; /* Seconds. */
    int status;
    test_fault fault;
    const char *method, *target;
    const char *sent;        /* Part of the headers that the server must see. */
    const char *has, *lacks; /* Parts of the response's headers. */
} step;

typedef struct script {
    const char *name;
    step steps[7];
} script;

#define CC "Cache-Control: "
#define STORE(headers, ...)                                                                        \
    {                                                                                              \
        "miss not_stored 200 #0", headers, __VA_ARGS__                                             \
    }
#define STORE_AS(code, headers)                                                                    \
    {                                                                                              \
        "miss not_stored " #code " #0", headers, .status = code                                    \
    }
#define HIT "hit fresh 200 #0"
#define EXPIRED "miss expired 200 #1"
#define ABSENT "miss not_stored 200 #1"
#define TAGGED CC "max-age=10\nETag: \"a\""

static const script scripts[] = {
    {"max-age",
     {STORE(CC "max-age=60"),
      {HIT, .after = 30, .has = "Age: 3"},
      {"miss expired 200 #2", .after = 31}}},
    {"max-age beats Expires", {STORE(CC "max-age=60\nExpires: @-100"), {HIT}}},
    {"Expires counts from Date",
     {STORE("Date: @1000\nExpires: @1060"),
      {HIT, .after = 30},
      {"miss expired 200 #2", .after = 31}}},
    {"a bad Expires has passed", {STORE("Expires: 0\nLast-Modified: @-9999999"), {EXPIRED}}},
    {"a bad max-age has passed", {STORE(CC "max-age=1h\nExpires: @9999"), {EXPIRED}}},
    {"a quoted max-age counts",
     {STORE(CC "x=\"max-age=0, no-store\", MAX-AGE=\"60\", max-age=0"), {HIT}}},
    {"s-maxage has no effect", {STORE(CC "s-maxage=60"), {EXPIRED}}},
    {"Age counts",
     {STORE(CC "max-age=100\nAge: 70"),
      {HIT, .has = "Age: 7"},
      {"miss expired 200 #2", .after = 31}}},
    {"an old Date counts", {STORE(CC "max-age=60\nDate: @-100"), {EXPIRED}}},
    {"a tenth of the time unchanged",
     {STORE("Last-Modified: @-1000"),
      {"hit heuristic 200 #0", .after = 70, .lacks = "Warning"},
      {"miss expired 200 #2", .after = 40}}},
    {"the heuristic stops at a day",
     {STORE("Last-Modified: @-99999999"),
      {"hit heuristic 200 #0", .after = 86000},
      {"miss expired 200 #2", .after = 401}}},
    {"no heuristic with a query",
     {STORE("Last-Modified: @-9999", .target = "/?q"), {EXPIRED, .target = "/?q"}}},
    {"the fragment is no part of the key",
     {STORE(FRESH, .target = "/#a"),
      {HIT, .target = "/#b"},
      {"miss not_stored 200 #2", .target = "/?"}}},

    {"404 is stored", {STORE_AS(404, "Last-Modified: @-9999"), {"hit heuristic 404 #0"}}},
    {"204 is stored", {{"miss not_stored 204 ", FRESH, .status = 204}, {"hit fresh 204 "}}},
    {"403 needs explicit freshness",
     {STORE_AS(403, "Last-Modified: @-9999"),
      {"miss not_stored 403 #1", FRESH, .status = 403},
      {"hit fresh 403 #1"}}},
    {"must-understand", {STORE_AS(599, FRESH ", must-understand"), {ABSENT}}},
    {"206 is not stored", {STORE_AS(206, FRESH), {ABSENT}}},
    {"no-store on the response", {STORE(FRESH ", no-store"), {ABSENT}}},
    {"no-store on the request",
     {STORE(FRESH), {"miss request_no_store 200 #1", FRESH, CC "no-store"}, {HIT}}},
    {"HEAD is neither stored nor served",
     {{"miss method 200 ", FRESH, .method = "HEAD"},
      {ABSENT, FRESH},
      {"miss method 200 ", .method = "HEAD"},
      {"hit fresh 200 #1"}}},
    {"hop-by-hop fields are not stored",
     {STORE(FRESH "\nProxy-Authenticate: x\nKept: 1"),
      {HIT, .has = "ept: 1", .lacks = "uthenticate"}}},

    {"the request's max-age",
     {STORE(FRESH),
      {HIT, .send = CC "max-age=60", .after = 30},
      {"miss not_fresh_enough 200 #2", .send = CC "max-age=20"}}},
    {"min-fresh",
     {STORE(CC "max-age=60"),
      {HIT, .send = CC "min-fresh=30"},
      {"miss not_fresh_enough 200 #2", .send = CC "min-fresh=61"}}},
    {"max-stale",
     {STORE(CC "max-age=10"),
      {"stale max_stale 200 #0", .send = CC "max-stale", .after = 100},
      {"stale max_stale 200 #0", .send = CC "max-stale=120"},
      {"miss expired 200 #3", .send = CC "max-stale=80"}}},
    {"must-revalidate beats max-stale",
     {STORE(CC "max-age=10, must-revalidate"), {EXPIRED, .send = CC "max-stale", .after = 11}}},
    {"no-cache on the request",
     {STORE(TAGGED),
      {"miss request_no_cache 200 #1", FRESH, "Pragma: no-cache"},
      {"hit fresh 200 #1"}}},
    {"no-cache on the response",
     {STORE(FRESH ", no-cache\nETag: \"a\""),
      {"validated response_no_cache 200 #0", .status = 304}}},
    {"immutable",
     {STORE(CC "max-age=60, immutable"),
      {HIT, .send = CC "max-age=0"},
      {"miss expired 200 #2", .after = 61}}},
    {"only-if-cached",
     {{"miss only_if_cached 504 ", .send = CC "only-if-cached"},
      {ABSENT, TAGGED},
      {"hit fresh 200 #1", .send = CC "only-if-cached"},
      {"miss only_if_cached 504 ", .send = CC "only-if-cached", .after = 11}}},
    {"the caller's conditions",
     {STORE(FRESH),
      {"miss conditional 304 ", .send = "If-None-Match: \"z\"", .status = 304},
      {"miss conditional 412 #2", FRESH, "If-Match: \"z\"", .status = 412},
      {HIT}}},

    {"both validators go",
     {STORE(TAGGED "\nLast-Modified: Sunday, 06-Nov-94 08:49:37 GMT"),
      {"validated expired 200 #0", .after = 11, .status = 304,
       .sent = "\"a\"\nif-modified-since: sunday, 06-nov-94 08:49:37 gmt"},
      {HIT}}},
    {"Date validates as a last resort",
     {STORE("Date: Sun, 06 Nov 1994 08:49:37 GMT"),
      {"validated expired 200 #0", .status = 304, .sent = "if-modified-since: sun, 06 nov 1994"}}},
    {"a 304 updates fields",
     {STORE(TAGGED "\nAge: 9\nContent-Type: a/a\nKept: 1\nWarning: 199 - old"),
      {"validated expired 200 #0", FRESH "\nCONTENT-TYPE: b/b\nContent-Encoding: gzip", .after = 2,
       .status = 304, .has = "b/b", .lacks = "a/a"},
      {HIT, .after = 3000, .has = "ept: 1", .lacks = "199 -"}}},
    {"a 304 may strengthen the tag",
     {STORE("ETag: W/\"a\""), {"validated expired 200 #0", "ETag: \"a\"", .status = 304}}},
    {"a 304 with no-store",
     {STORE(TAGGED),
      {"validated expired 200 #0", CC "no-store", .after = 11, .status = 304},
      {"miss not_stored 200 #2"}}},
    {"a new response replaces the old",
     {STORE(TAGGED), {EXPIRED, FRESH, .after = 11}, {"hit fresh 200 #1"}}},
    {"an unstorable one removes it",
     {STORE(TAGGED),
      {EXPIRED, CC "no-store", .after = 11},
      {"miss not_stored 200 #2", .send = CC "max-stale"}}},
    {"a server's failure leaves it",
     {STORE(TAGGED),
      {"miss expired 500 #1", .after = 11, .status = 500},
      {"validated expired 200 #0", .status = 304}}},

    {"variants are kept apart",
     {STORE(FRESH "\nVary: A", "a: 1"),
      {ABSENT, FRESH "\nVary: a", "A: 2"},
      {HIT, .send = "A: 1\nB: 1"},
      {"hit fresh 200 #1", .send = "A: 2"},
      {"miss not_stored 200 #4"}}},
    {"variants are normalised",
     {STORE(FRESH "\nVary: A, Accept-Language", "A: x,y\nAccept-Language: de"),
      {HIT, .send = "A: x\nAccept-Language: DE\nA:  y"},
      {"miss not_stored 200 #2", .send = "A: X,y\nAccept-Language: de"}}},
    {"an empty field is not an absent one", {STORE(FRESH "\nVary: A"), {ABSENT, .send = "A:"}}},
    {"the newest variant wins",
     {STORE(FRESH "\nVary: A", "A: 1"),
      {ABSENT, FRESH, "A: 2", .after = 1},
      {"hit fresh 200 #1", .send = "A: 1"}}},
    {"Vary: * is not stored", {STORE(FRESH "\nVary: A\nVary: *"), {ABSENT}}},
    {"credentials are kept apart",
     {STORE(FRESH, "Authorization: a"),
      {ABSENT, FRESH, "Authorization: b"},
      {"miss not_stored 200 #2"},
      {HIT, .send = "Authorization: a"}}},
    {"hosts are kept apart",
     {STORE(FRESH, "Host: a.test"), {ABSENT}, {HIT, .send = "Host: a.test"}}},

    {"an unsafe method invalidates for all",
     {STORE(FRESH, "Authorization: a"),
      {"miss method 200 #1", .method = "PURGE"},
      {"miss not_stored 200 #2", .send = "Authorization: a"}}},
    {"unless it fails",
     {STORE(FRESH),
      {"miss method 400 #1", .method = "DELETE", .status = 400},
      {"miss method 200 #2", .method = "OPTIONS"},
      {HIT}}},
    {"Location invalidates",
     {STORE(FRESH),
      {"miss method 201 #1", "Location: /", .status = 201, .method = "DELETE", .target = "/x"},
      {"miss not_stored 200 #2"}}},
    {"Content-Location invalidates",
     {STORE(FRESH),
      {"miss method 200 #1", "Content-Location: ./#f", .method = "DELETE", .target = "/x"},
      {"miss not_stored 200 #2"}}},

    {"stale-if-error",
     {STORE(CC "max-age=10, stale-if-error=60"),
      {"stale stale_if_error 200 #0", .after = 20, .status = 502},
      {"miss expired 404 #2", CC "no-store", .status = 404}}},
    {"stale-if-error ends",
     {STORE(CC "max-age=10, stale-if-error=60"),
      {"stale stale_if_error 200 #0", .after = 20, .fault = FAULT_CLOSE},
      {"miss expired 502 #2", .after = 51, .status = 502}}},
    {"stale-if-error on the request",
     {STORE(CC "max-age=10"),
      {"stale stale_if_error 200 #0", .send = CC "stale-if-error=60", .after = 20, .status = 500},
      {"miss expired 500 #2", .status = 500}}},
    {"must-revalidate beats stale-if-error",
     {STORE(CC "max-age=10, must-revalidate, stale-if-error=60"),
      {"miss expired 500 #1", .after = 20, .status = 500}}},
    {"stale-while-revalidate ends",
     {STORE(CC "max-age=10, stale-while-revalidate=60"), {EXPIRED, .after = 71}}},

    {"ranges",
     {STORE(FRESH),
      {"hit fresh 206 #", .send = "Range: bytes=0-0", .has = "bytes 0-0/2\nContent-Length: 1"},
      {"hit fresh 206 0", .send = "Range: bytes=1-"},
      {"hit fresh 206 0", .send = "Range: bytes=-1"},
      {"hit fresh 206 #0", .send = "Range: bytes=-9"},
      {"hit fresh 206 #0", .send = "Range: bytes=0-99999999999999999999"}}},
    {"ranges that go to the server",
     {STORE(FRESH),
      {"miss range 416 #1", FRESH, "Range: bytes=2-", .status = 416},
      {"miss range 206 #2", .send = "Range: bytes=0-0,1-1", .status = 206},
      {"miss range 206 #3", .send = "Range: bytes=1-0", .status = 206},
      {HIT},
      {"miss range 206 #5", .send = "Range: bytes=0-0", .after = 3601, .status = 206}}},
    {"no range of an encoded body",
     {STORE(FRESH "\nContent-Encoding: x"),
      {"miss range 206 #1", .send = "Range: bytes=0-0", .status = 206}}},
};

static bool on_disk;
static uint64_t memory_bytes;

static const char *with_dates(const char *headers, time_t start)
{
    const char *mark = headers ? strchr(headers, '@') : NULL;
    if (!mark)
        return headers;
    char *rest, date[WEFT_DATE_SIZE];
    weft_date_format(start + strtol(mark + 1, &rest, 10), date);
    return scratch_printf("%.*s%s%s", (int)(mark - headers), headers, date,
                          with_dates(rest, start));
}

static const char *lower_case(const char *text)
{
    char *copy = (char *)scratch_printf("%s", text);
    for (char *c = copy; *c; c++)
        *c = weft_to_lower(*c);
    return copy;
}

static bool uses_network(const step *s)
{
    return strncmp(s->expect, "hit", 3) != 0 && !strstr(s->expect, "max_stale") &&
           !strstr(s->expect, "only_if_cached");
}

static void run_step(fixture *f, const step *s, size_t number, time_t start)
{
    size_t requests = server_count(f->server, SERVER_REQUESTS);
    bool has_body = s->status != 304 && s->status != 204;
    if (uses_network(s))
        server_add(f->server,
                   (test_reply){.instead = s->fault,
                                .status = s->status,
                                .headers = with_dates(s->reply, start),
                                .body = has_body ? scratch_printf("#%zu", number) : NULL});
    advance_clock(f->client, (int64_t)s->after * 1000);
    cached_outcome got =
        cached_perform(f->client, fixture_request(f, s->method ? s->method : "GET",
                                                  s->target ? s->target : "/", s->send, NULL));
    assert_ok(got.call.result);
    assert_string_equal(
        scratch_printf("%s %s %d %s", got.status, got.reason, got.call.status, got.call.body.data),
        s->expect);
    assert_int_equal(server_count(f->server, SERVER_REQUESTS), requests + uses_network(s));
    if (s->sent)
        assert_contains(lower_case(server_request(f->server, requests)->headers), s->sent);
    if (s->has)
        assert_contains(got.call.headers, s->has);
    if (s->lacks)
        assert_null(strstr(got.call.headers, s->lacks));
}

static void run_script(void **state)
{
    fixture *f = *state;
    const script *row = f->row;
    weft_cache *cache = fixture_cache(f, on_disk ? scratch_folder() : NULL, memory_bytes, PLENTY);
    fixture_set(f, set_retry_on_failure, false);
    time_t start = time(NULL);
    for (size_t i = 0; row->steps[i].expect; i++)
        run_step(f, &row->steps[i], i, start);
    assert_ok(weft_cache_flush(cache, NULL));
    assert_int_equal(weft_cache_count(cache, WEFT_CACHE_DISK_FAULTS), 0);
}

/* After the clock was set far back, nobody can tell how old a response is. */
static void a_response_from_the_future_is_not_fresh(void **state)
{
    (void)state;
    weft_directives none = weft_directives_parse(&(weft_fields){0});
    weft_freshness stored = {.directives = none, .received_at = 1000000, .lifetime = 3600000};
    assert_int_equal(weft_freshness_judge(&stored, &none, 1000000 - 59000).status, WEFT_CACHE_HIT);
    assert_int_equal(weft_freshness_judge(&stored, &none, 1000000 - 61000).status, WEFT_CACHE_MISS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_response_from_the_future_is_not_fresh)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    memory_bytes = PLENTY;
    failed += RUN_ROWS(scripts, run_script, .http2 = false);
    on_disk = true;
    failed += RUN_ROWS(scripts, run_script, .http2 = true);
    memory_bytes = 0;
    return failed + RUN_ROWS(scripts, run_script, .http2 = false);
}
