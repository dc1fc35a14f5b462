// A line on a terminal's standard error, once reading has taken more than a second.
#pragma once

// Calls nest, and come from the main thread.
void progress_begin(void);
void progress_end(void);
