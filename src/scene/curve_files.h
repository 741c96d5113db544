// Curves from CSV files. Each file is read once, however many scenes name it.
#ifndef SINEW_SCENE_CURVE_FILES_H
#define SINEW_SCENE_CURVE_FILES_H

#include "scene/checker.h"
#include "scene/names.h"
#include "scene/scene.h"

// A zeroed one is empty.
typedef struct {
    Pool pool;
    Names by_path;
} CurveFiles;

// Checks the files that the scene's curves name, and copies their points into `built` unless that is NULL.
// Several threads may call it at once.
void curve_files_load(CurveFiles *files, Checker *checker, Value *curves, SceneCurve *built);
void curve_files_free(CurveFiles *files);

#endif
