/* An evaluation and its verdict, for programs and for people. */
#ifndef RLH_EVALUATION_REPORT_H
#define RLH_EVALUATION_REPORT_H

#include "base/json.h"
#include "evaluation/evaluation.h"

JsonObject *rlh_report_json(const rlh_task *task, rlh_trial trial,
                            const rlh_evaluation *evaluation);
void rlh_report_text(GString *text, const rlh_task *task, rlh_trial trial,
                     const rlh_evaluation *evaluation);

#endif
