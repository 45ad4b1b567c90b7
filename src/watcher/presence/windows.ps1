# Answers the watcher's questions about the Windows desktop, one line each, until its input ends.
# It is passed to PowerShell as an argument, and has to run in Windows' own version, 5.1.
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'
try {
    Add-Type -Namespace Canary -Name Desktop -MemberDefinition '
        [DllImport("user32.dll")] public static extern bool GetLastInputInfo([In, Out] uint[] sizeAndTime);
        [DllImport("user32.dll")] public static extern IntPtr GetForegroundWindow();
        [DllImport("user32.dll")] public static extern uint GetWindowThreadProcessId(IntPtr window, out int id);
        [DllImport("kernel32.dll")] public static extern long GetTickCount64();'
} catch {
    'canary:refused:' + ($_.Exception.Message -replace '\s+', ' ')
    exit 1
}

function Get-IdleMillisecond {
    [uint32[]] $sizeAndTime = 8, 0
    if ([Canary.Desktop]::GetLastInputInfo($sizeAndTime)) {
        # The time of the input has only 32 bits, and wraps every 49 days.
        ([Canary.Desktop]::GetTickCount64() - $sizeAndTime[1]) % 4294967296
    }
}

function Get-ProgramInFront {
    [int] $id = 0
    $null = [Canary.Desktop]::GetWindowThreadProcessId([Canary.Desktop]::GetForegroundWindow(), [ref] $id)
    (Get-Process -Id $id -ErrorAction Ignore).ProcessName
}

function Get-Recorder {
    [string] $store = 'HKCU:\Software\Microsoft\Windows\CurrentVersion\CapabilityAccessManager\ConsentStore\microphone'
    # A crash leaves a program's entry open for good, so it has to be from this boot.
    [long] $boot = [DateTime]::UtcNow.ToFileTimeUtc() - [Canary.Desktop]::GetTickCount64() * 10000
    foreach ($key in Get-ChildItem -Path $store -Recurse -ErrorAction Ignore) {
        if ($key.GetValue('LastUsedTimeStop') -eq 0 -and $key.GetValue('LastUsedTimeStart') -gt $boot) {
            $key.PSChildName -replace '^.*#|\.exe$', ''
        }
        $key.Close()
    }
}

'canary:ready:'
while ($null -ne ($question = [Console]::In.ReadLine())) {
    $answer = switch ($question.Trim()) {
        'idle' { Get-IdleMillisecond }
        'front' { Get-ProgramInFront }
        'recorders' { Get-Recorder }
    }
    [Console]::Out.WriteLine('canary:answer:' + ($answer -join '|'))
}
