package rocvet.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rocvet.logs.Logs.answer;
import static rocvet.logs.Logs.ids;
import static rocvet.logs.Logs.read;

import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rocvet.findings.Severity;
import rocvet.logs.LogReading.Quote;
import rocvet.testing.Slow;

@Slow
class LogReaderTest {
  private static final String HANG =
      "HW Exception by GPU node-3 (Agent handle: 0x1) reason :GPU Hang";
  private static final String NO_GPU = "RuntimeError: No HIP GPUs are available";

  @Test
  void aSubjectCountsOnlyWhereNothingSaysMore() {
    var vague = "RuntimeError: unable to locate the HIP SDK";
    assertThat(Logs.answer(Logs.read(vague))).isEqualTo("rocm-toolchain-not-found");
    assertThat(Logs.ids(Logs.read(vague, "RuntimeError: HIP out of memory.")))
        .containsExactly("out-of-memory");
    assertThat(Logs.ids(Logs.read(vague + "; falling back to the CPU"))).isEmpty();
    assertThat(Logs.ids(Logs.read("WARNING: unable to locate the HIP SDK"))).isEmpty();
    assertThat(Logs.ids(Logs.read(vague, "step done\n".repeat(50), "KeyError: 'label'"))).isEmpty();
  }

  @Test
  void aWarningThatNamesAnotherWayIsANoteUnlessThatIsTheCpu() {
    var refusal = "WARNING the kernel is not supported on gfx1030";
    var triton = refusal + ", falling back to Triton";
    assertThat(read(triton).candidates().getFirst().severity()).isEqualTo(Severity.NOTE);
    assertThat(answer(read(refusal + ", falling back to the CPU")))
        .isEqualTo("extension-gfx-unsupported");
    assertThat(answer(read(triton, refusal))).isEqualTo("extension-gfx-unsupported");
  }

  @Test
  void anEmptyLogSaysSo() {
    assertThat(read("").empty()).isTrue();
    assertThat(read("\ufeff \r\n\t\n").empty()).isTrue();
    assertThat(read(HexFormat.of().parseHex("fffe")).empty()).isTrue();
    assertThat(read(LogDistortion.gzip(new byte[0])).empty()).isTrue();
    assertThat(read("\n".repeat(700_000)).empty()).isTrue();
    assertThat(read("\n".repeat(700_000) + "x").empty()).isFalse();
  }

  @Test
  void quotesTheLineWithoutItsPrefixesOrControlCharacters() {
    var reading =
        read("start", "", "[rank3]: \033]0;title\007\033[31m" + HANG + "\033[0m\u202e\u009b\b\007");
    assertThat(reading.candidates().getFirst().quote()).isEqualTo(new Quote(3, HANG));
  }

  @Test
  void manyRanksGiveOneFinding() {
    var lines = IntStream.range(0, 512).mapToObj(rank -> "[rank" + rank + "]: " + HANG);
    var reading = read(lines.toArray(String[]::new));
    assertThat(ids(reading)).containsExactly("gpu-hang");
    assertThat(reading.candidates().getFirst().quote().line()).isEqualTo(1);
  }

  @Test
  void keepsFiveCandidatesAndTheRestInReserve() {
    var reading = read(NO_GPU);
    assertThat(reading.candidates()).hasSize(5);
    assertThat(reading.all().stream().skip(CauseRanking.SHOWN))
        .extracting(c -> c.cause().id())
        .contains("wsl-misconfigured");
  }

  @Test
  void theFatalLineOutranksEarlierWarningsAndLaterWrappers() {
    var reading =
        read(
            "WARNING could not import: libcudart.so.12: cannot open shared object file",
            "MIOpen(HIP): Warning [SQLiteBase] Missing system database file: gfx90a.kdb",
            "rocBLAS error: Cannot read /r/TensileLibrary.dat: No such file or directory",
            "RuntimeError: HIP error: unspecified launch failure",
            "torch.distributed.elastic.multiprocessing.errors.ChildFailedError:");
    assertThat(answer(reading)).isEqualTo("rocblas-kernels-missing");
    assertThat(reading.harmless()).extracting(line -> line.quote().line()).containsExactly(2L);
    assertThat(reading.all().stream().skip(CauseRanking.SHOWN))
        .anyMatch(
            c -> c.cause().id().equals("cuda-only-extension") && c.severity() == Severity.WARNING);
  }

  @Test
  void anErrorThatTheProgramSurvivedRanksBelowTheOneThatEndedIt() {
    var reading =
        read(
            "ImportError: libcudart.so.12: cannot open shared object file",
            "Starting server",
            HANG);
    assertThat(ids(reading)).startsWith("gpu-hang", "cuda-only-extension");
  }

  @Test
  void aWarningInARunThatWentOnIsOnlyANote() {
    var warning = "WARNING plugin is off: libcudart.so.12: cannot open shared object file";
    assertThat(answer(read(warning))).isEqualTo("cuda-only-extension");
    assertThat(answer(read(warning, "INFO: Application startup complete."))).isEqualTo("none");
  }

  @Test
  void readsMessagesThatTheSystemHasTranslated() {
    assertThat(answer(read("ImportError: libhipblas.so.2: Kann die Datei nicht öffnen")))
        .isEqualTo("rocm-library-missing");
    assertThat(answer(read("a.cpp:1:10: fatal error: hip/hip_fp16.h: Aucun fichier de ce type")))
        .isEqualTo("rocm-headers-missing");
  }

  @Test
  void anUnknownErrorIsShownAndNotGuessedAt() {
    var reading =
        read(
            "Traceback (most recent call last):",
            "  File \"train.py\", line 3, in <module>",
            "    raise ValueError(\"No HIP GPUs are available\" if late else",
            "        \"Torch not compiled with CUDA enabled\")",
            "ValueError: batch of 0",
            "Please report this error: it should not happen",
            "torch.distributed.elastic.multiprocessing.errors.ChildFailedError:",
            "bye");
    assertThat(reading.candidates()).isEmpty();
    assertThat(reading.lastError()).contains(new Quote(5, "ValueError: batch of 0"));
    assertThat(read("all 12 steps done, 0 errors").lastError()).isEmpty();
  }

  @Test
  void readsTheTracebackInASavedNotebook() {
    var reading =
        read(
            "\"traceback\": [",
            " \"\\u001b[0;31mRuntimeError\\u001b[0m: HIP error: \\u001b[1minvalid device"
                + " function\"",
            "]");
    assertThat(answer(reading)).isEqualTo("torch-kernels-missing");
  }

  @Test
  void aLogOfAnotherMakeIsNotDiagnosedUnlessItAlsoShowsAnAmdGpu() {
    var error = "RuntimeError: operator torchvision::nms does not exist";
    var card = "GPU 0: NVIDIA GeForce RTX 4090";
    var reading = read(card, "CUDA Archs: Not Set; ROCm: Disabled", error);
    assertThat(reading.candidates()).isEmpty();
    assertThat(reading.foreign()).contains(new Quote(1, card));
    assertThat(answer(read(card, "GPU 1: AMD Radeon RX 7800 XT", error)))
        .isEqualTo("torch-companion-mismatch");
  }

  /** The offsets put the message at each alignment, and across the edges of the buffers. */
  @ParameterizedTest
  @ValueSource(ints = {65_500, 200_000, 458_720, 524_260, 916_450, 1_500_000})
  void findsOneLineAnywhereInALongLog(int offset) {
    var filler = LogDistortion.filler(45_000);
    for (int at = offset; at < offset + 40; at += 3) {
      var before = filler.substring(0, at) + "\n";
      var reading = read(before + HANG + "\n" + filler.substring(at));
      assertThat(reading.candidates().getFirst().quote())
          .isEqualTo(new Quote(before.lines().count() + 1, HANG));
    }
  }

  @Test
  void findsAMessageInALogWithNoLineEnds() {
    var filler = LogDistortion.filler(20_000).replace('\n', ' ');
    var quote = read(filler + HANG + " " + filler).candidates().getFirst().quote();
    assertThat(quote.line()).isEqualTo(1);
    assertThat(quote.text()).contains("HW Exception").hasSizeLessThan(500);
  }

  @Test
  void aFloodOfHarmlessLookAlikesHidesNoFault() {
    var flood = new StringBuilder();
    for (int i = 0; i < 20_000; i++) {
      flood
          .append("n")
          .append(i)
          .append(" NCCL INFO librccl-net.so: cannot open shared object file\n");
    }
    var fault = "ImportError: libMIOpen.so.1: cannot open shared object file\n";
    assertThat(answer(read(flood + fault + flood))).isEqualTo("rocm-library-missing");
  }

  @Test
  void readsWhatAnUnfinishedGzipFileHolds() {
    var whole = LogDistortion.GZIP.on(HANG + "\n" + LogDistortion.filler(50_000));
    var reading = read(Arrays.copyOf(whole, whole.length / 2));
    assertThat(answer(reading)).isEqualTo("gpu-hang");
    assertThat(reading.cutShort()).isTrue();
    assertThat(read(whole).cutShort()).isFalse();
  }

  @Test
  void refusesArchivesThatItCannotRead() {
    assertThatThrownBy(() -> LogReader.read(hex("28b52ffd0000"))).hasMessageContaining("zstd");
    assertThatThrownBy(() -> LogReader.read(hex("1f8b0800"))).hasMessageContaining("damaged");
  }

  @Test
  void randomBytesGiveNoFinding() {
    var bytes = new byte[1_000_000];
    new Random(1).nextBytes(bytes);
    assertThat(read(bytes).candidates()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"x-UTF-16LE-BOM", "UTF-16", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
  void findsOneLineInALongLogInAWideEncoding(String charset) {
    var filler = LogDistortion.filler(20_000);
    var reading = read((filler + HANG + "\n" + filler).getBytes(Charset.forName(charset)));
    assertThat(reading.candidates().getFirst().quote()).isEqualTo(new Quote(20_001, HANG));
  }

  @Test
  void readsAnUnfinishedGzipFileOfUtf16ToItsLastLine() {
    var last = HANG + " é 上 🔥";
    var whole = LogDistortion.gzip(LogDistortion.UTF16_LE_BOM.on(LogDistortion.filler(500) + last));
    var reading = read(Arrays.copyOf(whole, whole.length - 8));
    assertThat(reading.candidates().getFirst().quote()).isEqualTo(new Quote(501, last));
    assertThat(reading.cutShort()).isTrue();
  }

  @Test
  void refusesUtf8BehindTheMarkOfUtf16() {
    var log = "fffe" + HexFormat.of().formatHex(HANG.getBytes(StandardCharsets.UTF_8));
    assertThatThrownBy(() -> LogReader.read(hex(log))).hasMessageContaining("save it as UTF-8");
  }

  @Test
  void readsUtf32() {
    var log = ("\ufeff" + HANG).getBytes(StandardCharsets.UTF_32LE);
    assertThat(answer(read(log))).isEqualTo("gpu-hang");
  }

  private static ByteArrayInputStream hex(String digits) {
    return new ByteArrayInputStream(HexFormat.of().parseHex(digits));
  }
}
