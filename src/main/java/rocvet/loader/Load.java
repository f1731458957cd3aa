package rocvet.loader;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import rocvet.facts.Binding;
import rocvet.facts.LoadedObject;
import rocvet.facts.Lookup;
import rocvet.facts.MissingVersion;
import rocvet.facts.UndefinedSymbol;

/**
 * The objects that one dlopen, or a program's start, leads to.
 *
 * @param closure the file first, and then breadth first
 * @param before those that were in the process already
 */
record Load(List<Mapped> closure, Set<Mapped> before) {

  /** Each name once, after the needs that are given. */
  List<Lookup> lookups(List<Mapped.Need> first) {
    List<Mapped.Need> needs = new ArrayList<>(first);
    for (Mapped mapped : closure) {
      needs.addAll(mapped.needs());
    }
    Map<String, Lookup> lookups = new LinkedHashMap<>();
    for (Mapped.Need need : needs) {
      Lookup earlier = lookups.get(need.lookup().name());
      // One object's success with a name must not hide another's failure with it.
      boolean telling = earlier == null || (earlier.loads() && need.target() == null);
      if (telling && !closure.getFirst().equals(need.target())) {
        lookups.put(need.lookup().name(), need.lookup());
      }
    }
    return List.copyOf(lookups.values());
  }

  Binding bind(List<Mapped.Need> first) {
    List<MissingVersion> versions = new ArrayList<>();
    List<UndefinedSymbol> symbols = new ArrayList<>();
    Set<Mapped> opened = new HashSet<>();
    for (Mapped mapped : closure) {
      Binder.Faults faults = mapped.faults();
      if (faults == null) {
        faults = Binder.bind(mapped);
        mapped.remember(faults);
        opened.addAll(mapped.scope());
      }
      versions.addAll(faults.versions());
      symbols.addAll(faults.symbols());
    }
    for (Mapped mapped : opened) {
      mapped.object().symbols().release();
    }
    // An environment has hundreds of modules, and hardly any is asked for a symbol again.
    if (!before.contains(closure.getFirst())) {
      closure.getFirst().object().symbols().forget();
    }
    List<LoadedObject> objects = new ArrayList<>();
    for (Mapped mapped : closure) {
      SharedObject object = mapped.object();
      objects.add(
          new LoadedObject(
              mapped.path(),
              object.dynamic().soname(),
              !before.contains(mapped),
              object.needsExecutableStack(),
              object.symbols().problem()));
    }
    return new Binding(
        closure.getFirst().path(),
        lookups(first),
        List.copyOf(objects),
        List.copyOf(versions),
        List.copyOf(symbols));
  }
}
