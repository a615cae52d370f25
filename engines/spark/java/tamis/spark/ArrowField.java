package tamis.spark;

import java.util.List;
import java.util.stream.LongStream;

/** A copy of an ArrowSchema of the C Data Interface. The dictionary may be null. */
record ArrowField(String format, String name, List<ArrowField> children, ArrowField dictionary) {
    // The places of the struct's members, which have 8 bytes each.
    private static final int FORMAT = 0;
    private static final int NAME = 1;
    private static final int N_CHILDREN = 4;
    private static final int CHILDREN = 5;
    private static final int DICTIONARY = 6;

    static ArrowField at(long address) {
        long list = Memory.int64(address, CHILDREN);
        long values = Memory.int64(address, DICTIONARY);
        return new ArrowField(Memory.text(Memory.int64(address, FORMAT)),
            Memory.text(Memory.int64(address, NAME)),
            LongStream.range(0, Memory.int64(address, N_CHILDREN))
                .mapToObj(i -> at(Memory.int64(list, i))).toList(),
            values == 0 ? null : at(values));
    }

    /** Returns the field of the values, below any dictionary or runs. */
    ArrowField values() {
        if (dictionary != null) {
            return dictionary.values();
        }
        return format.equals("+r") ? children.get(1).values() : this;
    }
}
