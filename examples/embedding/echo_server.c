// A TCP echo server on libgort: a goroutine for each connection, plain blocking style, and a timeout for idle clients.
//
//   cc echo_server.c $(pkg-config --cflags --libs gort) -o echo_server
//   ./echo_server [PORT [IDLE_MILLISECONDS]]
//
// It listens on the loopback address, on a free port if PORT is 0, until SIGINT or SIGTERM.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <err.h>
#include <errno.h>
#include <gort/gort.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static const gort_nanos kMillisecond = 1000000;

static gort_nanos idle_timeout;
static gort_waitgroup connections;

// Returns 0, or a negated errno value.
static intptr_t write_all(gort_poll* poll, const char* data, size_t size) {
  while (size > 0) {
    intptr_t written = gort_poll_write(poll, data, size);
    if (written < 0) return written;
    data += written;
    size -= (size_t)written;
  }
  return 0;
}

// Returns 0 at the end of the stream, or a negated errno value.
static intptr_t echo(gort_poll* poll) {
  char buffer[4096];
  for (;;) {
    gort_poll_set_deadline(poll, idle_timeout, GORT_POLL_READ | GORT_POLL_WRITE);
    intptr_t count = gort_poll_read(poll, buffer, sizeof buffer);
    if (count <= 0) return count;
    intptr_t failure = write_all(poll, buffer, (size_t)count);
    if (failure != 0) return failure;
  }
}

static void serve(void* args) {
  int fd = *(int*)args;
  gort_poll* poll;
  intptr_t failure = -gort_poll_open(fd, &poll);
  if (failure == 0) {
    failure = echo(poll);
    gort_poll_close(poll);
  }
  if (failure != 0) warnx("dropped a client: %s", strerror((int)-failure));
  close(fd);
  gort_waitgroup_add(&connections, -1);
}

static void accept_until_unblocked(void* listener) {
  for (int fd; (fd = gort_poll_accept(listener)) != -ECANCELED;) {
    if (fd < 0) {
      // Most likely the descriptors have run out, and some will come back.
      warnx("accept: %s", strerror(-fd));
      gort_sleep(100 * kMillisecond);
      continue;
    }
    gort_waitgroup_add(&connections, 1);
    gort_newproc(serve, &fd, sizeof fd);
  }
  gort_waitgroup_wait(&connections);
}

static int listen_on(uint16_t port) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  int on = 1;
  int fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      bind(fd, (struct sockaddr*)&address, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
      getsockname(fd, (struct sockaddr*)&address, &size) != 0)
    err(1, "cannot listen on port %d", port);
  printf("listening on 127.0.0.1:%d\n", ntohs(address.sin_port));
  fflush(stdout);
  return fd;
}

static long parse_number(const char* text, long least, long most) {
  char* end;
  long number = strtol(text, &end, 10);
  if (end == text || *end != '\0' || number < least || number > most)
    errx(2, "'%s' is not a number from %ld to %ld\nusage: echo_server [PORT [IDLE_MILLISECONDS]]", text, least, most);
  return number;
}

int main(int argc, char** argv) {
  long port = argc > 1 ? parse_number(argv[1], 0, UINT16_MAX) : 7007;
  idle_timeout = (argc > 2 ? parse_number(argv[2], 1, INT32_MAX) : 5000) * kMillisecond;

  // The runtime's threads inherit this mask, so the signals wait for sigwait below.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  sigprocmask(SIG_BLOCK, &stop_signals, NULL);
  signal(SIGPIPE, SIG_IGN);

  gort_options options = {.size = sizeof options, .stack_size = 64 * 1024};
  if (gort_start(&options) != GORT_OK) errx(1, "cannot start the runtime");
  int fd = listen_on((uint16_t)port);
  gort_poll* listener;
  if ((errno = gort_poll_open(fd, &listener)) != 0) err(1, "cannot poll the listener");
  gort_task* acceptor;
  gort_spawn(accept_until_unblocked, listener, 0, NULL, &acceptor);

  // This thread stays the host's own. Once told to stop, it waits for the clients to leave or time out.
  int received;
  sigwait(&stop_signals, &received);
  gort_poll_unblock(listener);
  gort_join(acceptor);
  gort_poll_close(listener);
  close(fd);
  gort_shutdown();
  puts("shut down");
  return 0;
}
