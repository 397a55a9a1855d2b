/* True and false, as people, R, pandas and nvidia-smi spell them in a cell. */
#ifndef WT_TABLE_FLAG_H
#define WT_TABLE_FLAG_H

typedef enum { WT_FLAG_FALSE, WT_FLAG_TRUE, WT_NOT_A_FLAG } wt_flag;

/* `text` may be the NULL of a missing cell, which is not a flag. */
wt_flag wt_flag_parse(const char *text);

#endif
