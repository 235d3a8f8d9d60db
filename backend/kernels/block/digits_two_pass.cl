// Destinations for a radix pass whose blocks never wait for each other: a pass has counted each tile's
// digits, and a scan has summed the counts. digits_look_back.cl describes these functions.
typedef struct {
    GLOBAL const count_t* starts; // by digit value, then by tile
} destinations;

DEVICE uint take_tile(destinations places, IN_SHARED uint* unused) {
    return block_index();
}

DEVICE void offer_count(destinations places, uint tile, uint count) {}

DEVICE count_t find_start(destinations places, uint tile, uint shift, uint count) {
    return places.starts[(index_t)thread_index() * block_count() + tile];
}

#define DESTINATION_PARAMETERS GLOBAL const count_t* starts
#define BIND_DESTINATIONS {starts}
