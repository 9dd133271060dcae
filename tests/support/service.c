#include "support/service.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/server.h"

test_service *service_new(void)
{
    /* No other test can be given this port, but a server that sets SO_REUSEADDR can listen on it.
     */
    test_service *s = scratch_alloc(sizeof *s);
    *s = (test_service){.port = refusing_port(), .folder = scratch_folder()};
    return s;
}

/* Debian keeps servers in /usr/sbin, which is not on a user's path. */
static const char *find_program(const char *name)
{
    if (strchr(name, '/'))
        return name;
    const char *path = getenv("PATH");
    weft_slice folders = weft_str(scratch_printf("%s:/usr/sbin", path ? path : "")), folder;
    while (folders.length > 0) {
        weft_slice_cut(&folders, ':', &folder);
        const char *program = scratch_printf("%.*s/%s", (int)folder.length, folder.data, name);
        if (access(program, X_OK) == 0)
            return program;
    }
    return NULL;
}

static bool accepts_connections(uint16_t port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(fd >= 0);
    bool accepted = connect(fd, (struct sockaddr *)&address, sizeof address) == 0;
    close(fd);
    return accepted;
}

static bool has_exited(test_service *s)
{
    if (waitpid(s->pid, NULL, WNOHANG) == s->pid)
        s->pid = 0;
    return s->pid == 0;
}

void service_start(test_service *s, const char *const *arguments)
{
    const char *program = find_program(arguments[0]);
    if (!program) {
        print_message("%s is not installed\n", arguments[0]);
        skip();
        return;
    }
    int log = open(scratch_printf("%s/output.log", s->folder),
                   O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    REQUIRE(log >= 0);
    s->pid = fork();
    REQUIRE(s->pid >= 0);
    if (s->pid == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && chdir(s->folder) == 0 &&
            dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
            execv(program, (char *const *)arguments);
        _exit(127);
    }
    await_that(has_exited(s) || accepts_connections(s->port));
    char output[1024];
    ssize_t length = pread(log, output, sizeof output, 0);
    close(log);
    if (s->pid == 0)
        fail_msg("%s did not start: %.*s", program, (int)WEFT_MAX(length, 0), output);
}

void service_stop(test_service *s)
{
    if (!s || s->pid == 0)
        return;
    kill(s->pid, SIGKILL);
    waitpid(s->pid, NULL, 0);
    s->pid = 0;
}

test_service *service_start_nginx(bool tls, bool http2, const char *directives)
{
    test_service *s = service_new();
    const char *configuration = scratch_printf(
        "daemon off; master_process off; pid nginx.pid; error_log stderr;\n"
        "events {}\n"
        "http {\n"
        "  access_log off; client_body_temp_path body; proxy_temp_path proxy;\n"
        "  fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;\n"
        "  server {\n"
        "    listen 127.0.0.1:%u%s%s; root %s;\n"
        "    ssl_certificate %s; ssl_certificate_key %s; ssl_protocols TLSv1.2 TLSv1.3;\n"
        "    %s\n"
        "  }\n"
        "}\n",
        s->port, tls ? " ssl" : "", http2 ? " http2" : "", s->folder, default_certificate()->file,
        default_certificate()->key_file, directives ? directives : "");
    const char *file = scratch_file(s->folder, "nginx.conf", weft_str(configuration));
    service_start(s, (const char *[]){"nginx", "-p", s->folder, "-c", file, NULL});
    return s;
}

test_service *service_start_nghttpd(bool tls, const char *option)
{
    test_service *s = service_new();
    service_start(
        s, (const char *[]){"nghttpd", "--address=127.0.0.1", tls ? "--htdocs=." : "--no-tls",
                            scratch_printf("%u", s->port), default_certificate()->key_file,
                            default_certificate()->file, option, NULL});
    return s;
}
