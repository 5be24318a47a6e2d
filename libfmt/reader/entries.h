/* Builds dictionary entries from their fields. */
#ifndef READER_ENTRIES_H
#define READER_ENTRIES_H

#include "reader/dictionaries.h"

/*
 * An entry that needs a lost one is itself lost, and is left out. A stack is the exception: it
 * keeps the frames that are known. False after filling in the decoder's failure.
 */
bool entry_add(struct dictionaries *held, enum dictionary which, uint32_t id_in_file,
               const uint64_t fields[MOST_FIELDS], struct column_decoder *decoder);

#endif
