#include "platform/pages.h"

#include <assert.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static size_t in_huge_pages(size_t bytes)
{
    return (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

void *pages_map(size_t bytes)
{
    const size_t length = in_huge_pages(bytes);
    void *block = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    (void)madvise(block, length, MADV_HUGEPAGE);
    return block;
}

void *pages_grow(void *block, size_t old_bytes, size_t bytes)
{
    assert(bytes >= old_bytes);
    void *moved = mremap(block, in_huge_pages(old_bytes), in_huge_pages(bytes), MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

void pages_unmap(void *block, size_t bytes)
{
    munmap(block, in_huge_pages(bytes));
}
