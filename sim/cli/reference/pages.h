/* The pages that `herdsim reference` prints. Each is generated from the tables that the program
 * itself reads. */
#pragma once

/* Markdown, for docs/. */
void page_settings(void);
void page_metrics(void);
void page_commands(void);

/* What is installed beside the program. */
void page_man(void);
void page_bash(void);
void page_zsh(void);
void page_schema(void);
