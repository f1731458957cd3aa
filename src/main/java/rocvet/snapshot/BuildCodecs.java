package rocvet.snapshot;

import static rocvet.snapshot.Codecs.COUNT;
import static rocvet.snapshot.Codecs.FILE;
import static rocvet.snapshot.Codecs.FLAG;
import static rocvet.snapshot.Codecs.PATH;
import static rocvet.snapshot.Codecs.TEXT;
import static rocvet.snapshot.Codecs.TEXTS;
import static rocvet.snapshot.Codecs.VERSION;
import static rocvet.snapshot.Codecs.dictionary;
import static rocvet.snapshot.Codecs.list;
import static rocvet.snapshot.Codecs.sourced;
import static rocvet.snapshot.RecordFields.record;

import java.util.List;
import rocvet.facts.BuildSetup;
import rocvet.facts.BuildTools;
import rocvet.facts.DeadPath;
import rocvet.facts.StaleLink;

/** The keys for what bears on compiling an extension. */
final class BuildCodecs {
  private static final Codec<DeadPath.StandIn> STAND_IN =
      record(
          f ->
              new DeadPath.StandIn(
                  f.need("library", FILE, DeadPath.StandIn::library),
                  f.need("torchs", FLAG, DeadPath.StandIn::torchs),
                  f.orNone("missing_name", TEXT, DeadPath.StandIn::missingName)));

  private static final Codec<DeadPath> DEAD_PATH =
      record(
          f ->
              new DeadPath(
                  f.need("file", FILE, DeadPath::file),
                  f.need("line", COUNT, DeadPath::line),
                  f.need("path", TEXT, DeadPath::path),
                  f.orUnknown("foreign", VERSION, DeadPath::foreign),
                  f.orNone("stand_in", STAND_IN, DeadPath::standIn),
                  f.need("writable", FLAG, DeadPath::writable)));

  private static final Codec<StaleLink> STALE_LINK =
      record(
          f ->
              new StaleLink(
                  f.need("link", FILE, StaleLink::link),
                  f.orNone("soname", TEXT, StaleLink::soname),
                  f.need("writable", FLAG, StaleLink::writable)));

  /** A header is named with its library's folder. */
  private static final Codec<String> HEADER = TEXT.where(name -> name.indexOf('/') > 0);

  private static final Codec<BuildTools.Sdk> SDK =
      record(
          f ->
              new BuildTools.Sdk(
                  f.need("root", PATH, BuildTools.Sdk::root),
                  f.need("exists", FLAG, BuildTools.Sdk::exists),
                  f.orUnknown("version", sourced(VERSION), BuildTools.Sdk::version),
                  f.orNone("hipcc", FILE, BuildTools.Sdk::hipcc),
                  f.orNone("clang", FILE, BuildTools.Sdk::clang),
                  f.orNone("device_libs", PATH, BuildTools.Sdk::deviceLibs),
                  f.need("device_libs_found", FLAG, BuildTools.Sdk::deviceLibsFound),
                  f.added(
                      "root_hides_device_libs", FLAG, BuildTools.Sdk::rootHidesDeviceLibs, false),
                  f.need("own_cxx", FLAG, BuildTools.Sdk::ownCxx),
                  f.need("missing_headers", list(HEADER), BuildTools.Sdk::missingHeaders),
                  f.need("missing_packages", TEXTS, BuildTools.Sdk::missingPackages),
                  f.added("hip_modules", PATH, BuildTools.Sdk::hipModules)));

  private static final Codec<BuildTools.GccInstall> GCC =
      record(
          f ->
              new BuildTools.GccInstall(
                  f.need("folder", FILE, BuildTools.GccInstall::folder),
                  f.need("version", VERSION, BuildTools.GccInstall::version),
                  f.need("headers", FLAG, BuildTools.GccInstall::headers)));

  private static final Codec<BuildTools> TOOLS =
      record(
          f ->
              new BuildTools(
                  f.need("sdks", dictionary(TEXT, SDK), BuildTools::sdks),
                  f.orNone("hipcc_root", PATH, BuildTools::hipccRoot),
                  f.orNone("wheel_core", PATH, BuildTools::wheelCore),
                  f.orNone("wheel_root", PATH, BuildTools::wheelRoot),
                  f.need("enumerator", FLAG, BuildTools::enumerator),
                  f.orNone("packages_file", FILE, BuildTools::packagesFile),
                  f.need("clang_named", FLAG, BuildTools::clangNamed),
                  f.need("device_lib_folders", TEXTS, BuildTools::deviceLibFolders),
                  f.need("gccs", list(GCC), BuildTools::gccs),
                  f.need("other_cxx", FLAG, BuildTools::otherCxx),
                  f.added("cmake_clang", TEXT, BuildTools::cmakeClang),
                  f.added("clang_folders", list(PATH), BuildTools::clangFolders, List.of()),
                  f.added("system_links", TEXTS, BuildTools::systemLinks, List.of()),
                  f.added("system_includes", TEXTS, BuildTools::systemIncludes, List.of())));

  static final Codec<BuildSetup> BUILD =
      record(
          f ->
              new BuildSetup(
                  f.or("dead_paths", list(DEAD_PATH), BuildSetup::deadPaths, List.of()),
                  f.added("stale_links", list(STALE_LINK), BuildSetup::staleLinks, List.of()),
                  f.orUnknown("tools", TOOLS, BuildSetup::tools)));

  private BuildCodecs() {}
}
