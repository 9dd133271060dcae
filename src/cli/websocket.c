/* ws and wss URLs: lines of input go out as text messages, and messages come back as lines. */
#include "cli/console.h"
#include "cli/stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    READ_BYTES = 65536,
    LONGEST_LINE = 16 * 1024 * 1024
};

typedef struct chat {
    stream link;
    weft_websocket *socket;
    text input;
    size_t sent;     /* Bytes of `input` that have gone out. */
    size_t searched; /* Those after them that are known to hold no line end. */
    size_t line_count;
    bool input_ended, done_sending;
} chat;

static bool fail(chat *self, weft_status status)
{
    return outcome_fail_with(&self->link.job.result, status, weft_websocket_error(self->socket));
}

static bool read_input(chat *self)
{
    text *input = &self->input;
    outcome *result = &self->link.job.result;
    if (self->sent > 0)
        memmove(input->data, input->data + self->sent, input->length - self->sent);
    input->length -= self->sent;
    self->sent = 0;
    if (input->length > LONGEST_LINE)
        return outcome_fail(result, EXIT_READ, "line %zu of the input is longer than 16 MiB",
                            self->line_count + 1);
    char bytes[READ_BYTES];
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count > 0)
        text_add(input, (weft_slice){bytes, (size_t)count});
    self->input_ended = count == 0;
    return count >= 0 || errno == EINTR || errno == EAGAIN ||
           outcome_fail(result, EXIT_READ, "cannot read standard input: %s", strerror(errno));
}

/* Finds the next whole line, and gives its size with its ending: 0 if there is none yet. */
static size_t peek_line(chat *self, weft_slice *line)
{
    const char *start = text_slice(&self->input).data + self->sent;
    size_t available = self->input.length - self->sent;
    const char *end = memchr(start + self->searched, '\n', available - self->searched);
    self->searched = end ? 0 : available;
    *line = (weft_slice){start, end ? (size_t)(end - start) : available};
    if (end && line->length > 0 && end[-1] == '\r')
        line->length--;
    if (self->line_count == 0)
        slice_skip(line, "\xef\xbb\xbf");
    return end ? (size_t)(end - start) + 1 : self->input_ended ? available : 0;
}

/* Sends what it can, and then the close. Receiving reports whatever fails the socket. */
static bool send_lines(chat *self)
{
    weft_queue *queue = self->link.run->queue;
    weft_status status = WEFT_OK;
    weft_slice line;
    for (size_t size; status == WEFT_OK && (size = peek_line(self, &line)) > 0;) {
        status =
            weft_websocket_try_send(self->socket, WEFT_MESSAGE_TEXT, line, queue, STREAM_WRITABLE);
        if (status == WEFT_OK) {
            self->sent += size;
            self->searched = 0;
            self->line_count++;
        }
    }
    if (status == WEFT_ERR_INVALID) {
        /* The lines before it are still sent, and their answers received. */
        outcome_fail(&self->link.job.result, EXIT_READ, "line %zu of the input is not UTF-8",
                     self->line_count + 1);
        self->input.length = self->sent;
        self->searched = 0;
        self->input_ended = true;
        status = WEFT_OK;
    }
    if (status == WEFT_OK && self->input_ended) {
        status = weft_websocket_try_close(self->socket, WEFT_CLOSE_NORMAL, weft_str(""), queue,
                                          STREAM_WRITABLE);
        self->done_sending = true;
    }
    self->done_sending |= status < 0;
    if (status == WEFT_AGAIN)
        self->link.waiting |= STREAM_WRITABLE;
    return status != WEFT_ERR_NOMEM || fail(self, status);
}

static bool write_message(chat *self, weft_slice message)
{
    if (!self->link.job.destination.guard_terminal)
        return stream_write(&self->link, message);
    text escaped = {0};
    text_add_escaped(&escaped, message);
    bool written = stream_write(&self->link, text_slice(&escaped));
    text_free(&escaped);
    return written;
}

static void judge_close(chat *self)
{
    weft_slice reason;
    int32_t code = weft_websocket_close_code(self->socket, &reason);
    if (code != WEFT_CLOSE_NORMAL && code != WEFT_CLOSE_GOING_AWAY && code != WEFT_CLOSE_NO_CODE)
        outcome_fail(&self->link.job.result, EXIT_RECEIVE, "the server closed with code %d%s%.*s",
                     code, reason.length > 0 ? ": " : "", SLICE_ARGUMENTS(reason));
}

/* Returns false once the socket is over. */
static bool receive_messages(chat *self)
{
    stream *link = &self->link;
    for (int turn = 0; turn < STREAM_MESSAGES_PER_TURN && !(link->waiting & STREAM_READABLE);
         turn++) {
        weft_message_kind kind;
        weft_slice message;
        weft_status status = weft_websocket_try_receive(self->socket, link->run->queue,
                                                        STREAM_READABLE, &kind, &message);
        if (status < 0)
            return fail(self, status);
        if (status == WEFT_END)
            judge_close(self);
        if (status == WEFT_AGAIN)
            link->waiting |= STREAM_READABLE;
        else if (status == WEFT_END || !write_message(self, message))
            return false;
    }
    return true;
}

static bool may_send(const chat *self)
{
    return !self->done_sending && !(self->link.waiting & STREAM_WRITABLE);
}

static bool take_turn(chat *self)
{
    if ((may_send(self) && !send_lines(self)) || !receive_messages(self))
        return false;
    bool input_ready = false;
    return stream_wait(&self->link, !(self->link.waiting & STREAM_READABLE),
                       may_send(self) ? &input_ready : NULL) &&
           (!input_ready || read_input(self));
}

static bool open_socket(chat *self)
{
    stream *link = &self->link;
    weft_status status;
    while ((status = weft_websocket_try_open(self->socket, link->run->queue, STREAM_READABLE)) ==
           WEFT_AGAIN) {
        for (link->waiting = STREAM_READABLE; link->waiting;)
            if (!stream_wait(link, false, NULL))
                return false;
    }
    return stream_accept(link, weft_websocket_response(self->socket),
                         status < 0 ? weft_websocket_error(self->socket) : NULL);
}

void websocket_run(session *run)
{
    chat self = {0};
    weft_error *error;
    weft_request *request = stream_begin(&self.link, run);
    if (request)
        require(weft_websocket_new(run->client, request, &self.socket, &error), &error);
    if (self.socket && run->given->max_body_bytes > 0)
        require(
            weft_websocket_set_max_message_bytes(self.socket, (uint64_t)run->given->max_body_bytes),
            NULL);
    if (self.socket && open_socket(&self))
        while (take_turn(&self))
            continue;
    /* Only this waits until the answer to the server's close has left. */
    if (self.socket && weft_websocket_close_code(self.socket, NULL) != 0)
        weft_websocket_close(self.socket, WEFT_CLOSE_NORMAL, weft_str(""));
    weft_websocket_release(self.socket);
    weft_request_release(request);
    text_free(&self.input);
    stream_end(&self.link);
}
