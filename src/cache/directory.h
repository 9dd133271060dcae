/* The files of a cache directory. */
#ifndef WEFT_CACHE_DIRECTORY_H
#define WEFT_CACHE_DIRECTORY_H

#include <limits.h>

#include "cache/state.h"

typedef struct weft_directory {
    char *path; /* Never changes. */
    weft_state state;
} weft_directory;

/* Makes the user's directory. Gives NULL or the error. */
weft_error *weft_directory_init(weft_directory *directory, weft_slice path);
void weft_directory_free(weft_directory *directory);

/* Functions that return an int give 0 or an errno value. */

/* Makes whatever is missing, and opens the state. */
int weft_directory_attach(weft_directory *directory);

/* False if the state was never opened, or has been deleted or replaced since. */
bool weft_directory_is_attached(const weft_directory *directory);

typedef enum weft_area {
    WEFT_AREA_INDEXES,
    WEFT_AREA_INCOMING, /* Bodies that are still arriving. */
    WEFT_AREA_BODIES    /* Changed only under the lock. */
} weft_area;

typedef struct weft_path {
    char text[PATH_MAX];
} weft_path;

const char *weft_directory_path(const weft_directory *directory, weft_area area, uint64_t id,
                                weft_path *path);

/* Makes an empty file with a new name. */
int weft_directory_create(const weft_directory *directory, weft_area area, weft_content_file *file);
void weft_directory_delete(const weft_directory *directory, weft_area area, uint64_t id);

/* Sees that the file is among the bodies, where it may be already. */
int weft_directory_publish(const weft_directory *directory, uint64_t id);

/* Deletes the area's files that weft named, nobody is writing, and `keep` does not want. */
void weft_directory_sweep(const weft_directory *directory, weft_area area,
                          bool (*keep)(uint64_t id, void *context), void *context);

#endif
