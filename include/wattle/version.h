/* The release that a program was compiled against. */
#ifndef WATTLE_VERSION_H
#define WATTLE_VERSION_H

#define WATTLE_VERSION "0.1.0"

#endif
