#include "interrupt.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

static atomic_bool is_interrupted;
static atomic_int first_signal;
static atomic_long first_milliseconds;

static void end_by(int number) {
  (void)signal(number, SIG_DFL);
  (void)raise(number);
}

static void note_interrupt(int number) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  long milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1000000;
  if (!is_interrupted) {
    first_signal = number;
    first_milliseconds = milliseconds;
    is_interrupted = true;
  } else if (milliseconds - first_milliseconds > 1000) {
    end_by(number);
  }
}

// Unlike SIG_IGN, this does not pass on to objective programs.
static void do_nothing(int number) {
  (void)number;
}

const atomic_bool *catch_interrupts(void) {
  (void)signal(SIGINT, note_interrupt);
  (void)signal(SIGTERM, note_interrupt);
  if (signal(SIGHUP, note_interrupt) == SIG_IGN) (void)signal(SIGHUP, SIG_IGN);
  // A reader that leaves early, such as `head`, must not end the runs.
  (void)signal(SIGPIPE, do_nothing);
  return &is_interrupted;
}

void exit_if_interrupted(void) {
  if (!is_interrupted) return;
  (void)fflush(stdout);
  end_by(first_signal);
}
