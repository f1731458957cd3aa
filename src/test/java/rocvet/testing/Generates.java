package rocvet.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** A test class that uses {@link Generated}. `make generate` runs these. */
@Tag("generates")
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Generates {}
