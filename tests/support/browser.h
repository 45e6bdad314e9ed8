/* Headless Chromium, driven by its DevTools protocol over a pipe. */
#pragma once

#include "support/process.h"

#include <stdio.h>

typedef struct Browser {
    GPid pid;
    FILE *commands;
    FILE *replies;
    int last_id;
    char *session;
    bool has_navigated;
    bool is_loaded;
    bool has_downloaded;
    GPtrArray *requests; /* the address of everything that the page asked for, itself included */
    GString *complaints; /* exceptions, and whatever reached the console */
} Browser;

enum { BROWSER_HEIGHT = 800 };

/* Files are in the scratch folder, and a call that opens one returns once it has loaded. */
Browser *browser_open(const char *file, int width);
void browser_close(Browser *browser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Browser, browser_close)

void browser_visit(Browser *browser, const char *file);
void browser_back(Browser *browser);
void browser_resize(Browser *browser, int width);
void browser_prefer_dark(Browser *browser);
/* As a PDF, on A4. */
void browser_print(Browser *browser, const char *file);

void browser_run(Browser *browser, const char *script);
/* The value of a JavaScript expression; text is for the caller to g_free. */
char *browser_text(Browser *browser, const char *expression);
double browser_number(Browser *browser, const char *expression);

typedef enum Mouse { MOUSE_MOVE, MOUSE_PRESS, MOUSE_DRAG, MOUSE_RELEASE } Mouse;

/* `across` and `down` are shares of the element's size. */
void browser_mouse(Browser *browser, Mouse action, const char *selector, double across,
                   double down);
void browser_click(Browser *browser, const char *selector);
/* Clicks it, and returns once the download that it starts is in the scratch folder. */
void browser_download(Browser *browser, const char *selector);

void browser_focus(Browser *browser, const char *selector);
/* `keys` has their names, with spaces between: "Tab ArrowRight +". */
void browser_press(Browser *browser, const char *keys);

/* All the text that the element shows. */
void expect_page_text(Browser *browser, const char *selector, const char *expected);
void expect_page_true(Browser *browser, const char *expression);
/* Nothing has reached the console, and only the pages themselves have been asked for. */
void expect_page_quiet(const Browser *browser);
