// A long-lived program that answers each line of x on its input with a line of f on its output.
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/number.h"
#include "blocks/optim/problem.h"

enum { LONGEST_ANSWER = 255, GRACE_MILLISECONDS = 1000 };

typedef struct {
  TecInstance *instance;
  const char *name;
  double timeout;
  size_t dimensions;
  pid_t process;
  // The program's end of `questions` stays open here too, so writing never raises SIGPIPE.
  int questions[2], answers;
  int lifeline[2];  // never written to; it closes when this process ends, however that comes
  bool has_failed;
  char *question;
  char answer[LONGEST_ANSWER + 1];
  size_t held;  // bytes of `answer`
} Program;

// Gives the program a moment to end, and leaves it unreaped so that its group can be signalled.
static siginfo_t await_exit(const Program *self) {
  siginfo_t info = {0};
  for (int waited = 0; waited < GRACE_MILLISECONDS; waited++) {
    if (waitid(P_PID, (id_t)self->process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid)
      break;
    g_usleep(1000);
  }
  return info;
}

static void stop(void *data) {
  const Program *self = data;
  close(self->questions[1]);
  if (self->process > 0) {
    if (!self->has_failed) await_exit(self);
    kill(-self->process, SIGKILL);
    waitpid(self->process, NULL, 0);
  }
  close(self->questions[0]);
  close(self->answers);
  close(self->lifeline[0]);
  close(self->lifeline[1]);
}

static bool fail(Program *self, const char *what) {
  tec_fail(self->instance, "the program `%s` %s", self->name, what);
  self->has_failed = true;
  return false;
}

static bool fail_as_ended(Program *self) {
  siginfo_t info = await_exit(self);
  if (!info.si_pid) return fail(self, "closed its output without answering");
  return fail(self,
              tec_format(tec_run_arena(self->instance), "%s %d without answering",
                         info.si_code == CLD_EXITED ? "ended with status" : "was killed by signal",
                         info.si_status));
}

// Sends what is left of the question, and receives what has come, waiting until `deadline`.
static bool exchange(Program *self, const char **unsent, double deadline) {
  double left = deadline - (double)g_get_monotonic_time() / 1e6;
  if (left <= 0) {
    return fail(self, tec_format(tec_run_arena(self->instance),
                                 "gave no answer in %g s; it must flush each line, and `timeout` "
                                 "allows it longer",
                                 self->timeout));
  }
  struct pollfd ends[] = {{self->answers, POLLIN}, {**unsent ? self->questions[1] : -1, POLLOUT}};
  if (poll(ends, 2, (int)fmin(ceil(1000 * left), 1e6)) <= 0) return true;
  ssize_t sent = ends[1].revents ? write(self->questions[1], *unsent, strlen(*unsent)) : 0;
  if (sent > 0) *unsent += sent;
  if (!ends[0].revents) return true;
  ssize_t got = read(self->answers, self->answer + self->held, LONGEST_ANSWER - self->held);
  if (got == 0) return fail_as_ended(self);
  if (got > 0) self->held += (size_t)got;
  self->answer[self->held] = '\0';
  return true;
}

// Anything after the number would be taken for the answer to the next point.
static bool parse_answer(Program *self, double *value) {
  char *end = NULL;
  *value = g_ascii_strtod(self->answer, &end);
  if (end > self->answer && end + strspn(end, " \t\r\n") == self->answer + self->held &&
      self->held < LONGEST_ANSWER) {
    return true;
  }
  g_autofree char *shown = g_strescape(self->answer, NULL);
  return fail(self, tec_format(tec_run_arena(self->instance),
                               "must answer each point with one number, not \"%.80s\"; other "
                               "messages belong on its standard error",
                               shown));
}

static bool ask(Program *self, const double *x, double *value) {
  char *end = self->question;
  for (size_t i = 0; i < self->dimensions; i++)
    end = stpcpy(stpcpy(end, tec_number_text(x[i]).text), i + 1 < self->dimensions ? " " : "\n");
  const char *unsent = self->question;
  double deadline = (double)g_get_monotonic_time() / 1e6 + self->timeout;
  self->held = 0;
  // Blank lines are skipped.
  while (self->held < LONGEST_ANSWER &&
         (*unsent || self->held == 0 ||
          !strchr(self->answer + strspn(self->answer, " \t\r\n"), '\n'))) {
    if (!exchange(self, &unsent, deadline)) return false;
  }
  return parse_answer(self, value);
}

static size_t evaluate(void *data, const double *points, size_t count, double *values) {
  Program *self = data;
  size_t row = 0;
  while (row < count && ask(self, points + row * self->dimensions, values + row)) row++;
  return row;
}

// The program holds the reading end, on which the kernel kills its group once the other closes.
static bool tie_lifeline(const Program *self) {
  return fcntl(self->lifeline[0], F_SETOWN, -self->process) == 0 &&
         fcntl(self->lifeline[0], F_SETSIG, SIGKILL) == 0 &&
         fcntl(self->lifeline[0], F_SETFL, O_ASYNC) == 0;
}

// Its own process group lets whatever it starts be ended with it. Returns an errno.
static int spawn(Program *self, const char *command, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, self->questions[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, self->lifeline[0], self->lifeline[0]);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  char *words[] = {"sh", "-c", (char *)command, NULL};
  int error = posix_spawn(&self->process, "/bin/sh", &actions, &attributes, words, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error || tie_lifeline(self) ? error : errno;
}

TecProblem tec_program_problem(TecInstance *instance, const char *name, const char *command,
                               double timeout, size_t dimensions) {
  Program *self = TEC_SELF(instance, Program);
  *self = (Program){instance,
                    name,
                    timeout,
                    dimensions,
                    .questions = {-1, -1},
                    .lifeline = {-1, -1},
                    .question = tec_buffer(instance, dimensions + 1, sizeof(TecNumberText))};
  if (!command) return (TecProblem){evaluate, self};
  int answers[2] = {-1, -1};
  bool has_pipes = pipe2(self->questions, O_CLOEXEC) == 0 && pipe2(answers, O_CLOEXEC) == 0 &&
                   pipe2(self->lifeline, O_CLOEXEC) == 0 &&
                   fcntl(self->questions[1], F_SETFL, O_NONBLOCK) == 0;
  int error = has_pipes ? spawn(self, command, answers[1]) : errno;
  close(answers[1]);
  self->answers = answers[0];
  tec_arena_defer(tec_run_arena(instance), stop, self);
  if (error)
    fail(self, tec_format(tec_run_arena(instance), "cannot be started: %s", g_strerror(error)));
  return (TecProblem){evaluate, self};
}
