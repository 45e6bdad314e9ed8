/* Prints the result of `herdsim fit`, as YAML or JSON. */
#pragma once

#include "scenario/fit_quality.h"

#include <jansson.h>

/* A workload to paste into a scenario, with the rest as comments. */
void fitted_print_yaml(const Fit *fit, const FitQuality *quality);
json_t *fitted_as_json(const Fit *fit, const FitQuality *quality);

/* The same for a rate curve, which was read with these `settings`. */
void fitted_print_curve(const RateCurve *curve, const Value *settings);
json_t *fitted_curve_as_json(const RateCurve *curve, const Value *settings);
