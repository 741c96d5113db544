// All the kernel functions that PASSES names.
#ifndef SINEW_KERNELS_CORE_PASSES_H
#define SINEW_KERNELS_CORE_PASSES_H

#include "kernels/contact/constraint_forces.h"
#include "kernels/contact/face_constraints.h"
#include "kernels/contact/point_constraints.h"
#include "kernels/contact/rolling.h"
#include "kernels/integrate/check.h"
#include "kernels/integrate/gauges.h"
#include "kernels/integrate/measure.h"
#include "kernels/integrate/report_cells.h"
#include "kernels/integrate/step.h"
#include "kernels/linear/algebra.h"
#include "kernels/linear/coarsen.h"
#include "kernels/linear/coupling_index.h"
#include "kernels/linear/jacobi.h"
#include "kernels/links/link_gauges.h"
#include "kernels/links/link_stiffness.h"
#include "kernels/shells/clamps.h"
#include "kernels/shells/report_facets.h"
#include "kernels/terms/cell_corrections.h"
#include "kernels/terms/cell_history.h"
#include "kernels/terms/cell_inspection.h"
#include "kernels/terms/patch_recovery.h"

#endif
