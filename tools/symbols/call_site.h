/* Tells a return address from other pointers into code, by the instruction before it. */
#ifndef SYMBOLS_CALL_SITE_H
#define SYMBOLS_CALL_SITE_H

#include "symbols/binary.h"

/*
 * False only if the code shows that nothing returns to the address. True too where the code cannot
 * be read, and on architectures other than x86-64 and arm64.
 */
bool call_may_return_to(struct binary *binary, uint64_t address);

#endif
