/* Speed yardstick: uniformly random games of prototypes/kalah.py on one core, with no checks and no records.
 *
 *   cc -O3 -march=native kalah.c -o kalah && ./kalah 1000000     (games)
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PITS = 6, SIDE = 7, SEEDS = 4, DRAW = 2 };
static uint64_t rng = 1;

static int below(int n) {
    uint64_t z = rng += 0x9E3779B97F4A7C15;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return ((z ^ z >> 31) >> 32) * n >> 32;
}

static int in_pits(const uint8_t *side) {
    int seeds = 0;
    for (int pit = 0; pit < PITS; pit++) seeds += side[pit];
    return seeds;
}

/* Returns the winning seat, or DRAW. */
static int play(uint64_t *moves) {
    uint8_t board[2 * SIDE];
    for (int pit = 0; pit < 2 * SIDE; pit++) board[pit] = pit % SIDE == PITS ? 0 : SEEDS;
    for (int me = 0; in_pits(board) && in_pits(board + SIDE); ++*moves) {
        int first = me * SIDE, store = first + PITS, theirs = SIDE - first + PITS, legal[PITS], n = 0;
        for (int pit = first; pit < store; pit++) legal[n] = pit, n += board[pit] > 0;
        int pit = legal[below(n)], seeds = board[pit];
        board[pit] = 0;
        while (seeds) {
            pit = pit == 2 * SIDE - 1 ? 0 : pit + 1;
            if (pit != theirs) board[pit]++, seeds--;
        }
        if (pit >= first && pit < store && board[pit] == 1 && board[2 * PITS - pit]) {
            board[store] += board[2 * PITS - pit] + 1;
            board[pit] = board[2 * PITS - pit] = 0;
        }
        me ^= pit != store;
    }
    int south = in_pits(board) + board[PITS], north = 2 * PITS * SEEDS - south;
    return south == north ? DRAW : north > south;
}

int main(int argc, char **argv) {
    long games = argc > 1 ? atol(argv[1]) : 1000000, wins[3] = {0};
    uint64_t moves = 0;
    clock_t began = clock();
    for (long g = 0; g < games; g++) wins[play(&moves)]++;
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    printf("{\"games\": %ld, \"seconds\": %.3f, \"games_per_second\": %.0f, \"mean_length\": %.3f, "
           "\"wins\": [%ld, %ld], \"draws\": %ld}\n",
           games, seconds, games / seconds, (double)moves / games, wins[0], wins[1], wins[DRAW]);
}
