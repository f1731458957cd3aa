import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;

/**
 * Writes a trust store with this JDK's certificates and those of a PEM file, which Java cannot use
 * as it is. The arguments are the PEM file and the store.
 */
final class TrustStore {
  private TrustStore() {}

  public static void main(String[] arguments) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    Path own = Path.of(System.getProperty("java.home"), "lib/security/cacerts");
    try (InputStream in = Files.newInputStream(own)) {
      store.load(in, null);
    }
    try (InputStream in = Files.newInputStream(Path.of(arguments[0]))) {
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("system-" + store.size(), each);
      }
    } catch (CertificateException e) {
      System.err.println("rocvet: Maven will not use " + arguments[0] + ": " + e.getMessage());
    }
    // Another Maven may be reading the last one.
    Path target = Path.of(arguments[1]).toAbsolutePath();
    Path draft = Files.createTempFile(Files.createDirectories(target.getParent()), "trust", null);
    try (OutputStream out = Files.newOutputStream(draft)) {
      store.store(out, new char[0]);
    }
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }
}
