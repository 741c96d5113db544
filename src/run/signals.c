#include "run/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

static atomic_int received; // the handler may run on any thread

static volatile int *_Atomic forwarded;

// `timeout` and other launchers pass a signal on twice in a row, which is no user's impatience.
static bool is_second_interrupt(void) {
    static _Atomic long long first_ms;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long long ms = 1000LL * now.tv_sec + now.tv_nsec / 1000000, first = 0;
    return !atomic_compare_exchange_strong(&first_ms, &first, ms) && ms - first > 100;
}

static void remember(int number) {
    if (number == SIGINT && is_second_interrupt()) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
    received = number;
    volatile int *flag = forwarded;
    if (flag)
        *flag = 1;
}

void signals_catch(void) {
    const struct sigaction action = {.sa_handler = remember, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
}

int signal_received(void) {
    return received;
}

const char *signal_reason(void) {
    return received == SIGINT ? "stopped by SIGINT" : "stopped by SIGTERM";
}

void signals_forward(volatile int *flag) {
    forwarded = flag;
    if (flag && received)
        *flag = 1;
}
