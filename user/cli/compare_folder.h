/* SPDX-License-Identifier: GPL-2.0 */
/* soctap compare for a folder that soctap kernels wrote: all its launches, or the one named. */
#ifndef CLI_COMPARE_FOLDER_H
#define CLI_COMPARE_FOLDER_H

#include "cli/compare_launch.h"

int compare_folder(const struct compare_arguments *arguments);

#endif
