// Reads and writes SQL's dates. A moment is a count of seconds from the first of March of the year 0, since
// years that begin in March end with their leap days.

long day_number(int year, int month, int day) {
    const int years = year - (month <= 2);
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
}

int letter_or_0(bytes text, ulong at) {
    return at < text.size ? text.data[at] : 0;
}

// Two digits that are at most `most`, or else a large negative number.
int two_digits(bytes text, ulong at, int most) {
    const uint tens = letter_or_0(text, at) - '0', ones = letter_or_0(text, at + 1) - '0';
    return tens < 10 && ones < 10 && (int)(10 * tens + ones) <= most ? (int)(10 * tens + ones) : -100000;
}

// The minutes in HH:MM, or a negative number.
int read_minutes(bytes text, ulong at, int most_hours) {
    return letter_or_0(text, at + 2) == ':'
               ? 60 * two_digits(text, at, most_hours) + two_digits(text, at + 3, 59)
               : -1;
}

// Adds what follows a date: HH:MM, perhaps :SS and a fraction, and perhaps a zone. Gives 0 for anything else,
// and for a fraction that SQLite might round up.
long add_time(bytes text, long midnight) {
    const int minutes = read_minutes(text, 11, 23);
    const bool has_seconds = letter_or_0(text, 16) == ':';
    const int seconds = has_seconds ? two_digits(text, 17, 59) : 0;
    ulong at = has_seconds ? 19 : 16;
    if (minutes < 0 || seconds < 0) return 0;
    if (has_seconds && letter_or_0(text, at) == '.') {
        for (++at; (uint)(letter_or_0(text, at) - '0') < 10;)
            ++at;
        if (at == 20 || at > 32 || (two_digits(text, 20, 99) == 99 && letter_or_0(text, 22) == '9')) return 0;
    }

    const long moment = midnight + 60 * minutes + seconds;
    const int sign = letter_or_0(text, at);
    if (at + (sign == 'Z') == text.size) return moment;
    const int ahead = read_minutes(text, at + 1, 14);
    if ((sign != '+' && sign != '-') || ahead < 0 || at + 6 != text.size) return 0;
    return moment + (sign == '+' ? -60 : 60) * ahead;
}

// Gives -1 for a text that is surely no date, and 0 for one that only SQLite can judge, such as "now".
long read_moment(bytes text) {
    const int initial = letter_or_0(text, 0) | 32;
    if (text.size == 0 || (initial >= 'a' && initial <= 'z' && initial != 'n' && initial != 's')) return -1;
    const int year = 100 * two_digits(text, 0, 99) + two_digits(text, 2, 99);
    const int month = two_digits(text, 5, 12), day = two_digits(text, 8, 31);
    if (year < 1 || month < 1 || day < 1 || text.data[4] != '-' || text.data[7] != '-') return 0;
    const long days = day_number(year, month, day);
    if (days >= day_number(year + month / 12, month % 12 + 1, 1)) return 0;
    if (text.size == 10) return 86400 * days;
    return text.data[10] == ' ' || text.data[10] == 'T' ? add_time(text, 86400 * days) : 0;
}

// Each letter of the result has two numbers in `format`: 0 and the letter; or a field, and the power of ten
// of its digit. The fields count from 1, in the order of "YmdHMSjws".
string_cell write_moment(long moment, __global const int* format, uint size, __global ulong* heap, ulong i) {
    const int days = moment / 86400, seconds = moment % 86400;
    const int centuries = (4 * days + 3) / 146097, in_century = days - 146097 * centuries / 4;
    const int years = (4 * in_century + 3) / 1461, in_year = in_century - 1461 * years / 4;
    const int months = (5 * in_year + 2) / 153, year = 100 * centuries + years + (months >= 10);
    const long fields[9] = {year,
                            (months + 2) % 12 + 1,
                            in_year - (153 * months + 2) / 5 + 1,
                            seconds / 3600,
                            seconds / 60 % 60,
                            seconds % 60,
                            days - day_number(year, 1, 0),
                            (days + 3) % 7,
                            moment - 86400 * day_number(1970, 1, 1)};

    const ulong first = i * ((size + 7) / 8);
    string_cell cell = {0, size > 12 ? (uint)first : 0, size};
    for (uint k = 0; 8 * k < size; ++k) {
        ulong word = 0;
        for (uint at = 8 * k; at < min(8 * k + 8, size); ++at) {
            const int field = format[2 * at], number = format[2 * at + 1];
            // No index from `format`: where no lane is active, Intel's compiler uses one without loading it.
            long value = 0;
            for (int each = 0; each < 9; ++each)
                value = field == each + 1 ? fields[each] : value;
            word |= (ulong)(field == 0 ? number : '0' + value / number % 10) << at % 8 * 8;
        }
        if (k == 0) cell.head = word;
        if (size > 12)
            heap[first + k] = word;
        else if (k == 1)
            cell.rest = word;
    }
    return cell;
}
