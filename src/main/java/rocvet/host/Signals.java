package rocvet.host;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/**
 * Lets the process outlive a signal. A shutdown hook cannot: it runs once, and no child can start
 * under it. The JDK's class for this is reached by reflection, since naming it is a compiler
 * warning that nothing can suppress.
 */
public final class Signals {
  private Signals() {}

  /** Puts the earlier handler back. */
  public interface Caught extends AutoCloseable {
    @Override
    void close();
  }

  /** Runs the action, on a thread of its own, for each signal of that name, such as INT. */
  public static Caught on(String name, Runnable action) {
    try {
      Class<?> type = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Method handle = type.getMethod("handle", type, handler);
      Object signal = type.getConstructor(String.class).newInstance(name);
      Object own =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(),
              new Class<?>[] {handler},
              (_, method, arguments) -> {
                if (method.getDeclaringClass() == Object.class) {
                  return method.invoke(action, arguments);
                }
                action.run();
                return null;
              });
      Object earlier = handle.invoke(null, signal, own);
      return () -> {
        try {
          handle.invoke(null, signal, earlier);
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException("SIG" + name + " could not be given back", e);
        }
      };
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("SIG" + name + " could not be caught", e);
    }
  }
}
