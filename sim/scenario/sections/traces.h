/* Prepares the workloads that replay a trace or follow a rate curve: finds and surveys their files,
 * and checks them against the rest of the scenario. */
#pragma once

#include "model/model.h"

/* If `tree` has no `duration`, returns a copy with the length of its longest trace or curve as the
 * duration. Otherwise it returns `tree`, or NULL after a problem. */
const Value *traces_default_duration(Reader *reader, const Value *tree);

/* Surveys the files of a model whose components are linked, and lists their keys where a tier
 * needs them. */
void traces_connect(Reader *reader, const Value *tree, Model *model);

/* Adds a sentence on how each file is read, unless `lines` has it already. */
void traces_describe(Arena *arena, const Model *model, GPtrArray *lines);

/* Refuses what a trace cannot be combined with, once events are planned. */
void traces_check(Reader *reader, const Model *model, const WorkloadSpec *spec);
