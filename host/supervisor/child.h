// The one Howdah process that the supervisor runs.
#pragma once

#include <stdbool.h>

// `connection` tells Howdah how to reach this PostgreSQL. False, with errno set, if there is no process to be had.
bool child_start(char* const arguments[], const char* connection);
bool child_running(void);
// True once, with its wait status, after it has exited.
bool child_reap(int* status);
void child_signal(int signal);
// Lets it finish its calls for a while, then kills it. Returns when it is gone.
void child_stop(void);
