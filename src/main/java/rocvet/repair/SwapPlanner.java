package rocvet.repair;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import rocvet.host.BackgroundTask;

/**
 * Works out a swap on the side: the old files while the installer fetches, and the new ones while
 * they are judged. It only reads, and starts over if the environment has changed meanwhile.
 */
public final class SwapPlanner {
  private final InstallFolder folder;
  private final Path site;
  private final List<Distribution> foreseen;
  private final BackgroundTask<OldFiles> early;

  /** With the packages that are likely to leave that site. */
  public SwapPlanner(InstallFolder folder, Path site, List<Distribution> foreseen) {
    this.folder = folder;
    this.site = site;
    this.foreseen = foreseen;
    early = new BackgroundTask<>(() -> new OldFiles(folder, site, foreseen));
  }

  /** Once the staged packages are as they will be. */
  public Draft draft(List<Distribution> leaving, String summary) {
    return new Draft(leaving, summary);
  }

  /** A swap that is being worked out. */
  public final class Draft {
    private final List<Distribution> leaving;
    private final String summary;
    private final BackgroundTask<PackageSwap> work;

    private Draft(List<Distribution> leaving, String summary) {
      this.leaving = leaving;
      this.summary = summary;
      work = new BackgroundTask<>(() -> new PackageSwap(folder, site, old(), leaving, summary));
    }

    /** For the environment as it is at this moment. */
    public PackageSwap finish() throws IOException {
      try {
        PackageSwap swap = work.await(PackageSwap.LISTING);
        if (swap.isCurrent()) {
          return swap;
        }
      } catch (IOException e) {
        // What stood in the way may be gone. If it is not, the failure comes again.
      }
      return new PackageSwap(folder, site, leaving, summary);
    }

    private OldFiles old() throws IOException {
      return leaving.equals(foreseen)
          ? early.await(PackageSwap.LISTING)
          : new OldFiles(folder, site, leaving);
    }
  }
}
