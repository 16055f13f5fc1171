#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { stop_patience_ms = 10000, stop_step_ms = 10, cannot_execute = 127 };

static pid_t child = 0;
// The child reads the other end, and so learns that we are gone even if a script stands between us.
static int lifeline = -1;

// The server's own PG* variables must not decide how anyone connects.
static void forget_libpq_variables(void) {
    char** kept = environ;
    for (char** each = environ; *each != NULL; ++each) {
        if (strncmp(*each, "PG", 2) != 0) *kept++ = *each;
    }
    *kept = NULL;
}

static _Noreturn void become(char* const arguments[], const char* connection, int input) {
    // In a group of its own, it gets only the signals that we send, and not the postmaster's.
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int number = 1; number < NSIG; ++number) signal(number, number == SIGHUP ? SIG_IGN : SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    dup2(input, STDIN_FILENO);
    closefrom(STDERR_FILENO + 1);
    forget_libpq_variables();
    setenv("HOWDAH_SUPERVISED", connection, 1);
    execv(arguments[0], arguments);
    _exit(cannot_execute);
}

bool child_start(char* const arguments[], const char* connection) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return false;
    const pid_t started = fork();
    if (started == 0) become(arguments, connection, ends[0]);
    const int cause = errno;
    close(ends[0]);
    if (started < 0) {
        close(ends[1]);
        errno = cause;
        return false;
    }
    setpgid(started, started);
    child = started;
    lifeline = ends[1];
    return true;
}

bool child_running(void) {
    return child != 0;
}

bool child_reap(int* status) {
    if (child == 0 || waitpid(child, status, WNOHANG) == 0) return false;
    close(lifeline);
    child = 0;
    return true;
}

void child_signal(int signal) {
    if (child != 0) kill(-child, signal);
}

void child_stop(void) {
    int status = 0;
    child_signal(SIGTERM);
    for (int waited = 0; child != 0 && !child_reap(&status); waited += stop_step_ms) {
        if (waited >= stop_patience_ms) child_signal(SIGKILL);
        usleep(stop_step_ms * 1000);
    }
}
