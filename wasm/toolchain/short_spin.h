#pragma once

// Included ahead of pthreadpool's sources, which have no setting for this. Their million spins last many milliseconds.
// On a busy machine that keeps the core from the very thread being waited for.
#include "threadpool-common.h"

// Still long enough to stay awake between the layers of a small model.
#undef PTHREADPOOL_SPIN_WAIT_ITERATIONS
#define PTHREADPOOL_SPIN_WAIT_ITERATIONS 250000
