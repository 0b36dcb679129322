// Blurs one bright pixel, through JNA.    java -cp jna.jar Blur.java
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.ptr.PointerByReference;

public class Blur {
    public interface Gpublur extends Library {
        int gpublur_create(Pointer options, PointerByReference context);
        int gpublur_apply(Pointer context, Filter filter, Image input, Image output);
        String gpublur_error(Pointer context);
        void gpublur_destroy(Pointer context);
    }

    @Structure.FieldOrder({"structSize", "pixels", "stride", "width", "height", "channels", "type", "maxValue", "alpha", "memory"})
    public static class Image extends Structure {
        public long structSize, stride, memory;
        public Pointer pixels;
        public int width, height, channels, type, maxValue, alpha;

        Image(Pointer greyPixels, int width, int height) {
            structSize = size();
            pixels = greyPixels;
            this.width = width;
            this.height = height;
            channels = 1;
        }
    }

    // Only its first fields; structSize tells the library to take the others as 0.
    @Structure.FieldOrder({"structSize", "radius", "radiusY", "kind", "edge", "passes", "flags"})
    public static class Filter extends Structure {
        public long structSize;
        public double radius, radiusY;
        public int kind, edge, passes, flags;

        Filter(double sigma) {
            structSize = size();
            radius = sigma;
        }
    }

    public static void main(String[] arguments) {
        Gpublur library = Native.load("gpublur", Gpublur.class);
        PointerByReference made = new PointerByReference();
        if (library.gpublur_create(null, made) != 0)
            throw new OutOfMemoryError();
        Pointer context = made.getValue();
        try (Memory row = new Memory(5); Memory blurred = new Memory(5)) {
            row.write(0, new byte[] {0, 0, (byte) 255, 0, 0}, 0, 5);
            if (library.gpublur_apply(context, new Filter(1), new Image(row, 5, 1), new Image(blurred, 5, 1)) != 0)
                throw new RuntimeException(library.gpublur_error(context));
            System.out.println(blurred.getByte(0) + " " + blurred.getByte(1) + " " + blurred.getByte(2)); // 14 62 102
        } finally {
            library.gpublur_destroy(context);
        }
    }
}
