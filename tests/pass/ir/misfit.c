// A description that does not fit a function is an error at the description's line.
// RUN: not %trace -DMISSING %s 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not %trace -DFLOAT %s 2>&1 | FileCheck %s --check-prefix=FLOAT
// RUN: not %trace -DVOID %s 2>&1 | FileCheck %s --check-prefix=VOID

#if defined(MISSING)
// MISSING: api.toml:4:1: 'door_push' has no arg0
int door_push(void);
void call(void) { door_push(); }
#elif defined(FLOAT)
// FLOAT: api.toml:4:1: arg0 of 'door_push' is neither a pointer nor an integer
int door_push(double);
void call(void) { door_push(1); }
#else
// VOID: api.toml:4:1: 'door_push' returns neither a pointer nor an integer
void door_push(void*);
void call(void) { door_push(0); }
#endif
